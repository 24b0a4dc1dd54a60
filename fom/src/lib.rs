//! HLA object models.
