slurm_LIBS := -lz
