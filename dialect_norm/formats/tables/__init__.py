"""CSV, TSV, XLSX, JSON Lines and Parquet, all seen as sheets of rows."""
