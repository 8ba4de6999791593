# Adds vep-acmg and its plugin to Ensembl's VEP image. See docs/install.md.
# In this example, vep_data has VEP's cache and the files, and the user vep can write to it:
#   docker run --rm -v "$HOME/vep_data:/data" vep-with-acmg \
#       vep -i in.vcf -o out.vcf --vcf --offline --assembly GRCh38 --mane --canonical --safe \
#       --plugin REVEL,file=/data/revel.tsv.gz --plugin ACMG_PP3_BP4
ARG VEP_RELEASE=release_115.2
FROM mambaorg/micromamba:2 AS micromamba
FROM ensemblorg/ensembl-vep:${VEP_RELEASE}

# The image has no Python 3.11, so vep-acmg gets its own. The steps run as the image's user, vep.
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY --chown=vep:vep . /tmp/vep-acmg
RUN micromamba create --yes --prefix /opt/vep/vep-acmg --channel conda-forge python=3.12 pip \
    && micromamba clean --yes --all \
    && /opt/vep/vep-acmg/bin/pip install --no-cache-dir /tmp/vep-acmg \
    && /opt/vep/vep-acmg/bin/vep-acmg plugin install /plugins \
    && rm -r /tmp/vep-acmg

# Last, so that `python` stays the Python 2 that some of Ensembl's plugins start.
ENV PATH=$PATH:/opt/vep/vep-acmg/bin
