# Copies vep-acmg's code, status and gene into SCOUT_CUSTOM, whose pairs Scout shows on a variant's
# page. It reads a VCF whose records have one ALT, and keeps the pairs that the tag already has.
# A record that was not split before VEP is written with no code, and the exit code is then 1.
# Under another --tag-prefix, change `prefix`.
BEGIN { FS = OFS = "\t"; prefix = "ACMG"; ours = "^" prefix "_(CODE|STATUS|GENE)[=|]" }
/^##INFO=<ID=.*Format: Allele\|/ { key = substr($0, 12); sub(/,.*/, "", key); of_vep[key] = 1 }
$0 ~ "^##INFO=<ID=" prefix "_CODE," { is_annotated = 1 }
/^##INFO=<ID=SCOUT_CUSTOM,/ { next }
/^#CHROM/ {
    print "##INFO=<ID=SCOUT_CUSTOM,Number=.,Type=String,Description=\"key|value pairs for Scout\">"
}
/^#/ { print; next }
{
    info = kept = added = ""
    is_unsplit = $5 ~ /,/
    # VEP names a breakend's two ends as two alleles.
    is_breakend = index($5, "[") || index($5, "]")
    tag_count = split($8, tags, ";")
    for (i = 1; i <= tag_count; i++) {
        tag = tags[i]
        if (sub(/^SCOUT_CUSTOM=/, "", tag)) {
            pair_count = split(tag, pairs, ",")
            for (j = 1; j <= pair_count; j++)
                if (pairs[j] != "." && pairs[j] !~ ours) kept = kept "," pairs[j]
        } else {
            if (tag != ".") info = info ";" tag
            key = substr(tag, 1, index(tag, "=") - 1)
            has_alleles = key == prefix "_DETAIL" || key in of_vep
            if (has_alleles && !is_breakend && has_several_alleles(tag)) is_unsplit = 1
            # Scout would show a missing value as a dot.
            if (tag ~ ours && tag !~ /=\.$/) { sub(/=/, "|", tag); added = added "," tag }
        }
    }
    if (is_unsplit) {
        added = "," prefix "_STATUS|not_split_before_VEP"
        if (!unsplit_count++) first_unsplit = $1 ":" $2
    }
    if ((kept added) != "") info = info ";SCOUT_CUSTOM=" substr(kept added, 2)
    $8 = info == "" ? "." : substr(info, 2)
    print
}
END {
    if (!is_annotated) {
        print "scout.awk: the header declares no " prefix "_CODE; run vep-acmg annotate first" \
            > "/dev/stderr"
        exit 1
    }
    if (unsplit_count) {
        print "scout.awk: no code is shown for records with several ALTs, now or when VEP ran (" \
            unsplit_count ", from " first_unsplit "); split the file before VEP" > "/dev/stderr"
        exit 1
    }
}

# Whether a tag's entries, which start with their allele, are for more than one.
function has_several_alleles(tag,    entries, count, k) {
    count = split(substr(tag, index(tag, "=") + 1), entries, ",")
    for (k = 1; k <= count; k++) {
        sub(/\|.*/, "", entries[k])
        if (entries[k] != entries[1]) return 1
    }
    return 0
}
