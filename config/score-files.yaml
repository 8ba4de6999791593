# The layouts of the files that --scores reads. docs/score-files.md says how to prepare each.

# A file is of the first kind whose columns it has, in any letter case and any order.
#   places:  its contig and position columns, by the build that they are on; `any` if they do not say.
#   change:  the two amino acids' columns, or one column that is like V2L.
#   scores:  each tool's column. It must have at least one.
kinds:
  - name: dbNSFP
    places:
      GRCh38: [chr, pos(1-based)]
      GRCh37: [hg19_chr, hg19_pos(1-based)]
      NCBI36: [hg18_chr, hg18_pos(1-based)]
      T2T-CHM13: [hs1_chr, hs1_pos(1-based)]
    alleles: [ref, alt]
    change: [aaref, aaalt]
    transcripts: Ensembl_transcriptid
    optional: [Ensembl_transcriptid]
    genes: [Ensembl_geneid, genename]
    has_only_snvs: true
    scores:
      AlphaMissense: AlphaMissense_score
      BayesDel: BayesDel_noAF_score
      CADD: CADD_phred
      ESM1b: ESM1b_score
      FATHMM: FATHMM_score
      GERP: GERP++_RS
      MPC: MPC_score
      MutPred2: MutPred2_score
      phyloP: phyloP100way_vertebrate
      PolyPhen2: Polyphen2_HVAR_score
      PrimateAI: PrimateAI_score
      REVEL: REVEL_score
      SIFT: SIFT_score
      VARITY_R: VARITY_R_score
      VEST4: VEST4_score
    # One value for the row's amino-acid change, whichever transcripts the row lists.
    for_any_transcript: [BayesDel_noAF_score, PrimateAI_score]

  - name: REVEL
    places: {GRCh37: [chr, hg19_pos], GRCh38: [chr, grch38_pos]}
    alleles: [ref, alt]
    change: [aaref, aaalt]
    transcripts: Ensembl_transcriptid
    optional: [Ensembl_transcriptid]  # Before release 1.3.
    has_only_snvs: true
    scores: {REVEL: REVEL}

  - name: AlphaMissense
    places: {any: [CHROM, POS]}
    build_column: genome
    alleles: [REF, ALT]
    change: [protein_variant]
    transcripts: transcript_id
    has_only_snvs: true
    scores: {AlphaMissense: am_pathogenicity}

  - name: CADD
    places: {any: [Chrom, Pos]}
    alleles: [Ref, Alt]
    also: [RawScore]
    scores: {CADD: PHRED}

  - name: BayesDel
    places: {any: [Chr, Start]}
    usual_build: GRCh37  # A copy that was lifted over must say so in its name or header.
    alleles: [ref, alt]
    scores: {BayesDel: BayesDel_nsfp33a_noAF}

  - name: SpliceAI
    places: {any: [CHROM, POS]}
    alleles: [REF, ALT]
    declares: "##INFO=<ID=SpliceAI,"
    scores: {SpliceAI: INFO}
    packed: {key: SpliceAI, parts: 10}  # ALLELE, SYMBOL, DS_AG to DS_DL, and DP_AG to DP_DL.

# Files that are not read, by a pattern in the header.
refused:
  pos\(1-coor\)|VEST3_score: it is dbNSFP 2 or 3, whose lists follow no one order; use 4 or 5
  (?i)Start\tref\talt\tBayesDel(?!\w*noAF): it is not BayesDel's noAF file, which is the calibrated one
  CADD-SV: it is CADD-SV, another tool
  uniprot_id\tprotein_variant|mean_am_pathogenicity: it has no positions; use AlphaMissense_hg38 or _hg19

# The names that a lab's table may give its columns, in any letter case and however they are joined.
table:
  contig: [chrom, chr, chromosome, contig]
  position: [pos, position]
  ref: [ref, reference, ref_allele, reference_allele]
  alt: [alt, alternate, alt_allele, alternate_allele]
  build: [genome, build, assembly, genome_build, genome_version, reference_genome, ncbi_build]
  gene: [gene, symbol, gene_symbol, gene_name, hgnc_symbol, hugo_symbol, genes]
  any_gene: [gene(s), approved_symbol, Gene.refGene, Gene.refGeneWithVer, Gene.ensGene,
    Gene.knownGene]  # A cell counts if it is one known gene.
  transcript: [transcript, transcript_id, feature, ensembl_transcript_id, ensembl_transcript, refseq,
    refseq_transcript, refseq_id, enst, transcripts, isoform, nm, nm_number, refseq_nm,
    refseq_accession, transcript_accession, transcript_refseq, reference_transcript]
  protein_change: [protein_change, hgvsp, hgvsp_short, hgvs_protein, aa_change, amino_acid_change,
    protein_variant]
  coding_change: [hgvsc, cdna_change, coding_change, hgvs_cdna, hgvs_coding, nucleotide_change]
  any_name: [change, variant, hgvs, mutation, protein, cdna]  # A cell counts if it is like a change.
  old_amino_acid: [aaref, ref_aa, amino_acids]
  new_amino_acid: [aaalt, alt_aa]
  splice_gene: [SpliceAI_pred_SYMBOL, SpliceAI_SYMBOL, SpliceAI_gene]
# A tool's column has its name, an alias, one of its fields' names, or one of these.
table_tools:
  AlignGVGD: [agvgd, a-gvgd]
# SpliceAI's columns, by patterns for their names in small letters and without punctuation.
table_splicing:
  deltas:
    - (spliceai(pred|raw)?)?(ds|delta|deltascore)ag|spliceaiag|(spliceai)?(ds|delta|deltascore|score)?acc(eptor)?gain(ds|delta|deltascore|score)?
    - (spliceai(pred|raw)?)?(ds|delta|deltascore)al|spliceaial|(spliceai)?(ds|delta|deltascore|score)?acc(eptor)?loss(ds|delta|deltascore|score)?
    - (spliceai(pred|raw)?)?(ds|delta|deltascore)dg|spliceaidg|(spliceai)?(ds|delta|deltascore|score)?don(or)?gain(ds|delta|deltascore|score)?
    - (spliceai(pred|raw)?)?(ds|delta|deltascore)dl|spliceaidl|(spliceai)?(ds|delta|deltascore|score)?don(or)?loss(ds|delta|deltascore|score)?
  largest: (max)?spliceai(pred|raw)?(max)?(ds|delta|deltascore|score)?(max)?|dsmax|maxds
