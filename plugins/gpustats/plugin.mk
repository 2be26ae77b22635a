gpustats_LIBS := -lz
