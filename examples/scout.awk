# Copies vep-acmg's code, status and gene into SCOUT_CUSTOM, whose pairs Scout shows on a variant's
# page. It reads a VCF whose records have one ALT, and keeps the pairs that the tag already has.
# Under another --tag-prefix, change `ours`.
BEGIN { FS = OFS = "\t"; ours = "^ACMG_(CODE|STATUS|GENE)[=|]" }
/^##INFO=<ID=SCOUT_CUSTOM,/ { next }
/^#CHROM/ {
    print "##INFO=<ID=SCOUT_CUSTOM,Number=.,Type=String,Description=\"key|value pairs for Scout\">"
}
/^#/ { print; next }
$5 ~ /,/ {
    print "scout.awk: " $1 ":" $2 " has several ALTs; split the file before VEP" > "/dev/stderr"
    exit 1
}
{
    info = kept = added = ""
    tag_count = split($8, tags, ";")
    for (i = 1; i <= tag_count; i++) {
        tag = tags[i]
        if (sub(/^SCOUT_CUSTOM=/, "", tag)) {
            pair_count = split(tag, pairs, ",")
            for (j = 1; j <= pair_count; j++)
                if (pairs[j] != "." && pairs[j] !~ ours) kept = kept "," pairs[j]
        } else {
            if (tag != ".") info = info ";" tag
            # Scout would show a missing value as a dot.
            if (tag ~ ours && tag !~ /=\.$/) { sub(/=/, "|", tag); added = added "," tag }
        }
    }
    if ((kept added) != "") info = info ";SCOUT_CUSTOM=" substr(kept added, 2)
    $8 = info == "" ? "." : substr(info, 2)
    print
}
