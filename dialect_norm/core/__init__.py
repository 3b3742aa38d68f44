"""What every package needs: the corpus, results, errors, files, progress and geography."""
