"""The validation kit: its cases, its VCF and the check of what comes back; and the checklist."""
