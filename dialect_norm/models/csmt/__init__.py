"""Character-level statistical machine translation: a phrase table, language models and a monotone decoder."""
