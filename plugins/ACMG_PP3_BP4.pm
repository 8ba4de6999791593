=head1 NAME

ACMG_PP3_BP4 - ACMG PP3/BP4 evidence for each transcript, from vep-acmg

=head1 SYNOPSIS

 vep-acmg plugin install ~/.vep/Plugins
 vep ... --plugin REVEL,file=revel.tsv.gz --plugin ACMG_PP3_BP4
 vep ... --plugin ACMG_PP3_BP4,config=lab.yaml
 vep ... --plugin ACMG_PP3_BP4,scores=revel.tsv.gz
 vep ... --plugin 'ACMG_PP3_BP4,tools=REVEL&BayesDel&VEST4,consensus=2-of-3'

=head1 DESCRIPTION

List it last: it reads the scores that the other plugins add. It has no rules of its own. It hands
each allele's entries to one vep-acmg process, laid out as CSQ, and adds the fields that come back.

It hooks into two of VEP's internal methods, to learn the columns and to see all of a variant's
transcripts. It stops VEP if a release lacks either, or if the vep-acmg process dies.

=cut

package ACMG_PP3_BP4;

use strict;
use warnings;

use File::Spec;
use File::Temp qw(tempdir);
use IO::Socket::UNIX;
use IPC::Open2 qw(open2);
use JSON::PP ();

use base qw(Bio::EnsEMBL::Variation::Utils::BaseVepPlugin);

my @COMMAND = ('vep-acmg');
my $PROTOCOL = 3;

# Read from the transcript itself, so that no flag of VEP's can hide them.
my @IDENTITY =
  qw(Consequence Feature SYMBOL Gene HGNC_ID BIOTYPE CANONICAL MANE_SELECT MANE_PLUS_CLINICAL);
my @PRINTED =
  qw(Amino_acids Codons Protein_position CDS_position HGVSc HGVSp GIVEN_REF USED_REF PICK);
my @SPLICEAI = map {"SpliceAI_pred_$_"} qw(SYMBOL DS_AG DS_AL DS_DG DS_DL);

open(my $MESSAGES, '>&', \*STDERR);    # Forked workers close STDERR.
my %STARTED_BY;                        # From an engine's pid to its parent's.

# VEP turns a plugin's `die` into a warning and blank fields, and exits 0.
sub stop {
  syswrite $MESSAGES, "ERROR: ACMG_PP3_BP4: $_[0]\n";
  exit 1;
}

sub guarded {
  my ($work, @arguments) = @_;
  local $SIG{PIPE} = 'IGNORE';
  return eval { $work->(@arguments) } || stop($@ =~ s/\s+$//r);
}

sub new {
  my $class = shift;
  return guarded(\&start_engine, $class->SUPER::new(@_));
}

sub feature_types { return ['Transcript'] }

sub get_header_info { return $_[0]{descriptions} }

# An entry's call depends on the allele's other entries, so its fields are added after the last.
sub run {
  my ($self, $tva, $line) = @_;
  push @{ $self->{waiting}{ $tva->allele_number } }, [$tva, $line] unless $tva->is_reference;
  return {};
}

# Has `$work` follow one of VEP's methods, for which VEP offers plugins no hook.
sub after {
  my ($class, $method, $plugins, $work) = @_;
  my $original = $class->can($method) or return 0;
  no strict 'refs';
  no warnings 'redefine';
  *{"${class}::$method"} = sub {
    my $result = $original->(@_);
    guarded($work, $_, $_[0]) for grep { ref eq __PACKAGE__ } @{ $_[0]->$plugins || [] };
    return $result;
  };
  return 1;
}

# The first comes when all plugins are loaded, before any output or fork; the second, per variant.
my $SUPPORTED =
  after('Bio::EnsEMBL::VEP::Runner', 'post_setup_checks', 'get_all_Plugins', \&agree_on_columns)
  && after('Bio::EnsEMBL::VEP::OutputFactory',
    'get_all_VariationFeatureOverlapAllele_output_hashes', 'plugins', \&judge_variant);

END {
  local $?;
  for my $engine (grep { $STARTED_BY{$_} == $$ } keys %STARTED_BY) {
    kill 'TERM', $engine;
    waitpid $engine, 0;
  }
}

sub start_engine {
  my ($self) = @_;
  $SUPPORTED or die "this release of VEP is not supported\n";
  my @options = map {
    my ($key, $value) = /^\s*(config|scores|mane|tools|consensus)=(.+)$/
      or die "cannot read '$_'; it takes config=FILE, scores=FILE, mane=FILE, tools=A&B&C and consensus=M-of-N\n";
    "--$key=" . ($key eq 'tools' ? $value =~ tr/&/,/r : $value);
  } @{ $self->params };

  # Only this user may enter the folder. A socket's path may have about 100 bytes.
  my $parent = length(File::Spec->tmpdir) < 70 ? File::Spec->tmpdir : '/tmp';
  $self->{path} = tempdir('vep-acmg-XXXXXXXX', DIR => $parent, CLEANUP => 1) . '/socket';
  my @command = (@COMMAND, 'plugin', 'serve', $self->{path}, @options);
  # The engine ends when its stdin does, so it cannot outlive VEP.
  $self->{engine} = eval { open2($self->{stdout}, $self->{stdin}, @command) }
    or die "cannot start $COMMAND[0]; run `vep-acmg plugin install` on this machine\n";
  $STARTED_BY{ $self->{engine} } = $$;
  return $self;
}

sub agree_on_columns {
  my ($self, $runner) = @_;
  my $config  = $self->config;
  my @plugins = @{ $runner->get_all_Plugins };
  pop(@plugins) == $self or die "list it once, and last: it cannot see later plugins' scores\n";
  $config->{$_} and die "VEP runs no plugin under --$_\n" for qw(most_severe summary);

  $self->{others} = [map {ref} @plugins];
  my @added = map { $_ eq 'SpliceAI_pred' ? @SPLICEAI : $_ }
    map { sort keys %{ $_->get_header_info || {} } } @plugins;
  my $header = $runner->get_output_header_info;
  my @custom = map { custom_source($_) } @{ $header->{custom_info} || [] };
  my @own  = grep { $config->{ lc $_ } } qw(SIFT PolyPhen);
  my @info = map { s/[^ -~]/?/gr } grep {/^##INFO/} @{ $header->{input_headers} || [] };
  my $json = JSON::PP->new->latin1;    # Bytes pass as they are.
  print { $self->{stdin} } $json->encode({
    protocol          => $PROTOCOL,
    described         => ['Allele', @IDENTITY, @PRINTED],
    offered           => [@own, @added],
    custom            => \@custom,
    info              => \@info,
    output_format     => $config->{output_format} // '',
    polyphen_analysis => $config->{polyphen_analysis} // '',
    assembly          => ($config->{assembly} // $header->{version_data}{assembly} // '') . '',
    coding_only       => $config->{coding_only} ? \1 : \0,
  }), "\n";

  my $reply = readline($self->{stdout}) // die "the engine did not start\n";
  $reply = $json->decode($reply);
  @$self{ keys %$reply } = values %$reply;    # See `terms` in answers.py.
  return $self;
}

sub custom_source {
  my ($source) = @_;
  return {
    format => $source->{_format} // 'vcf',
    (map { $_ => '' . ($source->{$_} // '') } qw(short_name file type)),
    (map { $_ => [map {"$_"} @{ $source->{$_} || [] }] } qw(fields summary_stats)),
  };
}

sub judge_variant {
  my ($self) = @_;
  # A worker can outlive a killed VEP, and must not keep the engine alive.
  delete $self->{stdin} if $STARTED_BY{ $self->{engine} } != $$;
  $self->judge_allele(@$_) for values %{ delete $self->{waiting} || {} };
  return 1;
}

sub judge_allele {
  my ($self, @waiting) = @_;
  # Under --minimal VEP first goes through each ALT alone, and prints nothing of that.
  my $variant = $waiting[0][0]->variation_feature;
  return if defined $variant->{alt_allele} && $variant->allele_string =~ tr{/}{} == 1;
  my @scores = map { $self->scores($_->[1]) } @waiting;
  my @terms  = map { terms($_->[0]) } @waiting;
  my $first  = $waiting[0][0];
  my @info   = map { ($first->variation_feature->{_line}[7] // '') =~ /(?:^|;)(\Q$_\E=[^;\s]*)/g }
    @{ $self->{info_keys} };
  my $scored = @info || grep { grep {defined} @$_ } @scores;
  return unless $scored || "@terms" =~ $self->{judged_unscored};

  my $allele  = $first->variation_feature_seq // '';
  my @entries = map {
    my ($tva, $line) = @{ $waiting[$_] };
    my @printed = @$line{@PRINTED};    # Passing the slice itself would create its keys.
    join '|', $allele, $terms[$_], identity($tva->transcript), encoded(@printed, @{ $scores[$_] });
  } 0 .. $#waiting;

  # What the allele does on the transcripts that --pick and the like leave out can bar a code.
  my %shown  = map { $_->[0] => 1 } @waiting;
  my $blanks = '|' x (@PRINTED + @{ $self->{columns} });
  my @hidden = map { join('|', $allele, terms($_), identity($_->transcript)) . $blanks }
    grep { !$shown{$_} && $_->allele_number == $first->allele_number }
    map  { @{ $_->get_all_alternate_TranscriptVariationAlleles } }
    @{ $first->variation_feature->get_all_TranscriptVariations };

  my @answers =
    $self->ask($self->locus($first), join(',', @entries), join(',', @hidden), join ';', @info);
  for my $i (0 .. $#answers) {
    my @cells = split /\|/, $answers[$i];
    $waiting[$i][1]{ $self->{fields}[$_] } = $cells[$_] for grep { length $cells[$_] } 0 .. $#cells;
  }
}

sub terms { return join '&', map { $_->SO_term } @{ $_[0]->get_all_OverlapConsequences } }

sub identity {
  my ($transcript) = @_;
  return $transcript->{_acmg_identity} //= do {
    my %attribute = map { $_->code => $_->value || $_->code } @{ $transcript->get_all_Attributes };
    join '|', encoded(
      $transcript->stable_id,
      $transcript->{_gene_symbol} || $transcript->{_gene_hgnc},
      @$transcript{qw(_gene_stable_id _gene_hgnc_id)},
      $transcript->biotype,
      $transcript->is_canonical ? 'YES' : '',
      @attribute{qw(MANE_Select MANE_Plus_Clinical)},
    );
  };
}

# The contig, POS, REF and ALT as a VCF has them, on the plus strand,
# which is how SpliceAI's own files name the ALT.
sub locus {
  my ($self, $tva) = @_;
  my $variant = $tva->variation_feature;
  my $contig  = $variant->{chr} // '';
  # Under --individual the alleles are one sample's, in any order, so their numbers are not the VCF's.
  my ($ref, $alt) = map { tr/-//dr } (split m{/}, $variant->allele_string)[0, $tva->allele_number];
  if (($variant->strand // 1) < 0) {
    ($ref, $alt) = map { scalar reverse tr/ACGTacgt/TGCAtgca/r } $ref, $alt;
  }
  my $anchor = length $ref && length $alt ? '' : 'N';
  if (($self->config->{format} // '') eq 'vcf' && $variant->{_line}) {
    my @written = @{ $variant->{_line} }[1, 3, 4];
    return ($contig, @written) if $written[2] !~ /,/;
    $anchor = substr $written[1], 0, length($written[1]) - length $ref;
  }
  return ($contig, $variant->start - length $anchor, "$anchor$ref", "$anchor$alt");
}

# Outside VCF output, some plugins nest their values under their name, and SpliceAI packs its own.
sub scores {
  my ($self, $line) = @_;
  my %found;
  for my $plugin (grep { ref $line->{$_} eq 'HASH' } @{ $self->{others} }) {
    my $nested = $line->{$plugin};
    $found{ $plugin eq 'SpliceAI' ? "SpliceAI_pred_$_" : $_ } = $nested->{$_} for keys %$nested;
  }
  @found{@SPLICEAI} = split /\|/, $line->{SpliceAI_pred} if defined $line->{SpliceAI_pred};
  return [map { $found{$_} // $line->{$_} } @{ $self->{columns} }];
}

# As VEP's VCF writer does it.
sub encoded {
  return map { !defined($_) || $_ eq '-' ? '' : ref($_) || tr/,|; \t\n\r// ? escaped($_) : $_ } @_;
}

sub escaped {
  my $text = ref $_[0] eq 'ARRAY' ? join('&', map { $_ // '' } @{ $_[0] }) : $_[0];
  return $text =~ tr/,|/&&/r =~ s/;/%3B/gr =~ s/\s+/_/gr;
}

sub ask {
  my ($self, @request) = @_;
  # Each process has its own connection: on a shared one, workers read each other's answers.
  if (($self->{connected_by} // 0) != $$) {
    # In a worker descriptor 2 is free, and htslib's warnings must not end up in the socket.
    open($self->{spare}, '<', File::Spec->devnull);
    $self->{socket} = IO::Socket::UNIX->new(Peer => $self->{path}) or die "the engine is gone\n";
    $self->{connected_by} = $$;
  }
  print { $self->{socket} } join("\t", @request) . "\n";
  my $answer = readline($self->{socket}) // '';
  chomp $answer or die "the engine is gone\n";
  return split /,/, $answer;
}

1;
