"""The words that may stand in `Notes`. The manual lists the same, and `missing_<tool>`."""

from enum import StrEnum

NOTHING_TO_CHECK = ""


class Note(StrEnum):
    """A word, what it means, and what a person should check because of it.

    explain/checks.py fills in an instruction's `{gene}`, `{transcript}`, `{tools}` (those with no
    usable score) and `{others}` (the other genes or transcripts that the note is about).
    """

    meaning: str
    check: str

    def __new__(cls, word: str, meaning: str, check: str) -> "Note":
        note = str.__new__(cls, word)
        note._value_ = word
        note.meaning, note.check = meaning, check
        return note

    AMBIGUOUS_ALLELE = (
        "ambiguous_allele",
        "The file does not show which of the annotations belong to this ALT.",
        "Split the record into one ALT each, and run its annotator on it again (with VEP, "
        "--allele_number also serves). Until then no call in {gene} can be worked out.",
    )
    AMBIGUOUS_SCORE = (
        "ambiguous_score",
        "A score may be for another ALT or gene, or be a high splice score that cannot be read.",
        "Look up {tools} for this very allele on {transcript}.",
    )
    ASSUMED_MISSENSE = (
        "assumed_missense",
        "The file has no consequences, so the variant was assumed to be missense.",
        "Check that the variant is missense.",
    )
    BAD_VALUE = (
        "bad_value",
        "A score is unreadable or out of range, and gives no evidence.",
        "Check the unreadable score against its source.",
    )
    BP4_NOT_APPLICABLE = (
        "bp4_not_applicable",
        "The rule never gives BP4 for this consequence.",
        NOTHING_TO_CHECK,
    )
    CAPPED = (
        "capped",
        "The strength was lowered to the config's `max_strength`.",
        NOTHING_TO_CHECK,
    )
    CODING_IN_OTHER_GENE = (
        "coding_in_other_gene",
        "The allele is upstream of this gene, but its scores are about another gene's coding exon.",
        NOTHING_TO_CHECK,
    )
    CODON_CHANGED_TWICE = (
        "codon_changed_twice",
        "Every carrier, or a chosen sample, has a second change in this codon on one haplotype.",
        "Check in the reads that the two changes in this codon of {transcript} are on one "
        "haplotype. If they are, assess the change that they make together.",
    )
    CODON_DOUBT_KEPT = (
        "codon_doubt_kept",
        "The codon's note is from an earlier run, which saw records or samples that are now gone.",
        "Find the other change in this codon in the file as it was before it was filtered.",
    )
    CODON_MAY_CHANGE_TWICE = (
        "codon_may_change_twice",
        "A second change in this codon is, or may be, on the same haplotype in some carriers.",
        "Check in the reads whether the other change in this codon of {transcript} is on the same "
        "haplotype. If it is, this call does not hold.",
    )
    CODON_OF_SAMPLE = (
        "codon_of_sample",
        "The codon is judged for the chosen sample, unlike in the tags, which are for all samples.",
        NOTHING_TO_CHECK,
    )
    CONSEQUENCE_UNKNOWN = (
        "consequence_unknown",
        "The variant is in a coding exon, but the annotator could not tell its effect.",
        "Work out the effect with another annotator, and judge that.",
    )
    EXONIC_IN_OTHER_GENE = (
        "exonic_in_other_gene",
        "The allele is in another gene's exon and unscored there, so the per-ALT tags show no BP4.",
        "Check whether the change in the exon of {others} could do harm.",
    )
    EXPERT_PANEL = (
        "expert_panel",
        "The gene has a ClinGen expert panel's specification, which was not applied.",
        "Check the call against the expert panel's specification for {gene}.",
    )
    FALLBACK = (
        "fallback",
        "One of the scores in a sum is missing, so the sum's fallback tool was used instead.",
        NOTHING_TO_CHECK,
    )
    GENE_UNIDENTIFIED = (
        "gene_unidentified",
        "The config names genes by a kind of id that the file lacks here, so the rule is unknown.",
        "Check whether the config has a rule for {gene}. Name the gene there by its symbol, and "
        "run again to get the call.",
    )
    LIFTED_ALLELE = (
        "lifted_allele",
        "A liftover swapped or complemented the alleles, and the annotation may be from before it.",
        "Annotate the lifted variant afresh, without its old annotations and flags.",
    )
    MALFORMED_ENTRY = (
        "malformed_entry",
        "The entry has more or fewer fields than its header, so its scores were not read.",
        "Annotate the variant again, since its entry for {transcript} is damaged.",
    )
    MANE_DISAGREES = (
        "mane_disagrees",
        "The annotator's MANE marks for this gene differ from the MANE list, which was followed.",
        "Check that the MANE list and the annotator's cache are of the same release.",
    )
    MANE_NOT_FOUND = (
        "mane_not_found",
        "The record has no entry for any transcript that the MANE list names for this gene.",
        "Check the variant on the MANE transcript of {gene}, which the annotation lacks.",
    )
    MINOR_ISOFORM = (
        "minor_isoform",
        "The variant is missense only on a minor isoform, and not on a principal transcript.",
        "Check whether {transcript} matters in the disease, or only {others}.",
    )
    MITOCHONDRIAL = (
        "mitochondrial",
        "The gene is mitochondrial, and the tools' cut-offs hold for nuclear genes only.",
        NOTHING_TO_CHECK,
    )
    NMD_TRANSCRIPT = (
        "nmd_transcript",
        "The variant is missense only on a transcript that undergoes nonsense-mediated decay.",
        NOTHING_TO_CHECK,
    )
    NO_CALIBRATION = (
        "no_calibration",
        "The rule asks for a tool's own cut-offs, and it has none for this kind of variant.",
        NOTHING_TO_CHECK,
    )
    NULL_IN_OTHER_GENE = (
        "null_in_other_gene",
        "The allele is null in another gene, so the per-ALT tags show no BP4.",
        "Assess the allele under PVS1 in {others}, where it is null.",
    )
    NULL_ON_MANE = (
        "null_on_mane",
        "The variant is null on a MANE transcript that the rule does not name.",
        "Check whether PVS1 applies on {others}, where the variant is null.",
    )
    NULL_VARIANT = (
        "null_variant",
        "This is a null variant on a principal transcript, so it is assessed under PVS1 instead.",
        NOTHING_TO_CHECK,
    )
    OTHER_CONSEQUENCE = (
        "other_consequence",
        "BP4 is withheld, as the allele is null, stop-lost or in-frame on another transcript.",
        "Check whether the change on {others} could do harm.",
    )
    OTHER_REFERENCE = (
        "other_reference",
        "The transcript differs from the genome at this base, so the ALT may be its normal base.",
        "Check which base {transcript} has here, and whether the ALT changes it.",
    )
    OTHER_TRANSCRIPT = (
        "other_transcript",
        "The score was taken from other transcripts, and counts only as far as they all agree.",
        NOTHING_TO_CHECK,
    )
    POSSIBLE_SPLICE_SITE = (
        "possible_splice_site",
        "The variant is at an exon's edge or in another transcript's splice site, which is null.",
        "Find out which from ANNOVAR's GeneDetail, which this file lacks.",
    )
    PP3_NOT_APPLICABLE = (
        "pp3_not_applicable",
        "The rule never gives PP3 for this consequence.",
        NOTHING_TO_CHECK,
    )
    PROTEIN_UNWEIGHED = (
        "protein_unweighed",
        "The variant changes the protein, which a splice score cannot assess, so BP4 is withheld.",
        "Assess what the change does to the protein of {transcript}.",
    )
    PSEUDOGENE = (
        "pseudogene",
        "The variant is at a splice site or a codon of a pseudogene, which makes no protein.",
        NOTHING_TO_CHECK,
    )
    REVIEW_IN_OTHER_GENE = (
        "review_in_other_gene",
        "The allele may harm another gene, so the per-ALT tags show no BP4.",
        "Assess the allele in {others} first.",
    )
    RULE_NEEDS_REVIEW = (
        "rule_needs_review",
        "The rule leaves this variant, or a stronger code for it, to a person.",
        "Apply the rule to {transcript} by hand.",
    )
    SELENOCYSTEINE = (
        "selenocysteine",
        "The codon is for selenocysteine, which the tools do not assess.",
        "Assess the change to the selenocysteine of {transcript} by hand. No score can give it a "
        "code.",
    )
    SPECIFICATIONS_DISAGREE = (
        "specifications_disagree",
        "The gene has several specifications, and they differ on this variant.",
        "Choose the specification of {gene} that fits the patient's disease.",
    )
    SPLICE_CANCELS_BP4 = (
        "splice_cancels_bp4",
        "The protein score would give BP4, but a predicted effect on splicing cancels it.",
        NOTHING_TO_CHECK,
    )
    SPLICE_PREDICTED = (
        "splice_predicted",
        "A splice score predicts an effect, but the rule gives no PP3 on that alone.",
        "Check the predicted effect on the splicing of {transcript}, if possible in RNA. A proven"
        " effect is assessed under PVS1.",
    )
    SPLICE_REGION = (
        "splice_region",
        "The variant is in a splice region and has no SpliceAI score, so BP4 is withheld.",
        "Check for an effect on the splicing of {transcript}, for example with SpliceAI.",
    )
    SPLICE_UNCHECKED = (
        "splice_unchecked",
        "No SpliceAI score was used, so an effect on splicing has not been ruled out.",
        "Check for an effect on the splicing of {transcript}, for example with SpliceAI.",
    )
    SPLICE_UNTIED = (
        "splice_untied",
        "A high splice score may be incomplete, another gene's or a look-alike, and only bars BP4.",
        "Look up all four SpliceAI scores of this allele in {gene}.",
    )
    TRANSCRIPT_NOT_FOUND = (
        "transcript_not_found",
        "The record has no entry for the transcript that the config names.",
        "Check the variant on {others}, which the rule names.",
    )
    TRANSCRIPTS_DISAGREE = (
        "transcripts_disagree",
        "The gene's principal transcripts give different calls; BP4 needs all of them to give it.",
        "Check whether {transcript} or {others} is the one that matters in the disease.",
    )
    UNANNOTATED_ALLELE = (
        "unannotated_allele",
        "The record has no annotation for this ALT, as after `bcftools merge`.",
        "Run the annotator on this ALT. Until then no call in {gene} can be worked out.",
    )
    UNCHECKED_CONDITION = (
        "unchecked_condition",
        "The rule has a further condition for this code, which the file cannot show; check it.",
        "Check what the rule for {gene} takes on trust.",
    )
    UNPLACED_ALLELE = (
        "unplaced_allele",
        "The table does not show the allele on the plus strand, so it was not looked up.",
        "Annotate the variant from a VCF, so that its scores can be looked up.",
    )
    UNRANKED_TRANSCRIPT = (
        "unranked_transcript",
        "The file marks none of the gene's transcripts as MANE, canonical or picked.",
        "Check that {transcript} is the one that matters in the disease.",
    )
    VETO = (
        "veto",
        "Enough tools voted for a code, but another voted for the opposite one.",
        "Decide whether the opposing score for {transcript} can be set aside.",
    )


MISSING_PREFIX = "missing_"
MISSING_CHECK = "Look up {tools} for this allele on {transcript}."
VERSION_PREFIX = "other_version_"  # Before the tool, `_` and the version that the input shows.
