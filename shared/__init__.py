"""What every layer speaks: articles, options, results, errors and settings; the vocabulary; bundled models."""
