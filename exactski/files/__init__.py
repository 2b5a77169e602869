"""Files: policy tables, exports, certificates and JSON."""
