description: ClinGen expert panels' own PP3/BP4 rules, for the genes that have one (registry of 2026-11-17)
registry_date: 2026-11-17
# For GN006 to GN025, the "instructions to use" and the transcripts are from the registry's PDFs of that day.

# Tools that only panels use. A field of another name is given as `tools: {AlignGVGD: {field: NAME}}`.
tools:
  AlignGVGD:
    aliases: [aGVGD]
    categories: [C0, C15, C25, C35, C45, C55, C65]
    source: the class, as in the TP53 panel's table
    fields: [AlignGVGD_class, AlignGVGD, Align_GVGD, aGVGD]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=AlignGVGD,fields=class, with the
      classes of the TP53 panel's table
  APOGEE:
    range: [0, 1]
    source: the score of APOGEE 1, for mitochondrial missense variants
    fields: [APOGEE_score, APOGEE1_score, APOGEE]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=APOGEE,fields=score, from MitImpact
    lookalikes:
      "APOGEE2*": a later model
  HCI_prior:
    range: [0, 1]
    source: the HCI (MAPP/PolyPhen-2) prior probability of pathogenicity
    fields: [HCI_prior]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=HCI,fields=prior, with the priors
      from hci-priors.hci.utah.edu
  # A donor site runs from an exon's last 3 bases to +6, and an acceptor from -20 to an exon's first 3.
  MaxEntScan_ref:
    scope: transcript
    source: the strength of the native splice site
    fields: [MaxEntScan_ref]
    vep: &maxentscan --plugin MaxEntScan,DIRECTORY
  MaxEntScan_alt:
    scope: transcript
    source: the strength of the native splice site with the variant
    fields: [MaxEntScan_alt]
    vep: *maxentscan
  MaxEntScan_ratio:
    scope: transcript
    ratio_of: [MaxEntScan_alt, MaxEntScan_ref]
    source: MaxEntScan_alt divided by MaxEntScan_ref; only an SNV in a native splice site has one
    vep: *maxentscan
    lookalikes:
      "MaxEntScan_diff": a difference; the panels' cut-offs are for the ratio
  MitoTIP:
    scope: allele
    source: the raw score, for mitochondrial tRNA variants
    fields: [MitoTIP_score, mitotip_score, MitoTip_score, MitoTIP]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=MitoTIP,fields=score, from MITOMAP
  MutationTaster:
    categories: [A, D, N, P]
    source: the call in dbNSFP's letters (A and D disease causing, N and P polymorphism)
    fields: [MutationTaster_pred, MutationTaster]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=MutationTaster,fields=pred (dbNSFP's
      column is read too, but has no in-frame changes)
    lookalikes:
      "MutationTaster_score": the confidence of the call
  MutPredIndel:
    range: [0, 1]
    source: the score of MutPred-Indel
    fields: [MutPredIndel_score, MutPredIndel, MutPred_Indel]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=MutPredIndel,fields=score
  PROVEAN:
    source: the score, which the tool calls deleterious at -2.5 or below
    fields: [PROVEAN_score, PROVEAN]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=PROVEAN,fields=score (dbNSFP's column
      is read too, but has no in-frame changes)
  RNAsnp_p:
    range: [0, 1]
    scope: allele
    source: RNAsnp's p-value for a change in RNA structure
    fields: [RNAsnp_p]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=RNAsnp,fields=p
  varSEAK:
    range: [1, 5]
    scope: allele
    source: the splice class, from 1 (no effect) to 5
    fields: [varSEAK_class, varSEAK]
    vep: --custom file=FILE,format=vcf,type=exact,short_name=varSEAK,fields=class, with the classes
      from varseak.bio
