"""The trained model, its training, cross-validation and scoring."""
