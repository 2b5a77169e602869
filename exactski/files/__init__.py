"""Files: policy and season tables, exports, certificates and JSON."""
