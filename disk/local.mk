libassembler_a_SOURCES += \
	disk/basic_file.c disk/basic_file.h \
	disk/basic_tokens.h \
	disk/dfs.c disk/dfs.h \
	disk/gzip.c disk/gzip.h \
	disk/image.c disk/image.h \
	disk/star_command.c disk/star_command.h \
	disk/status.c disk/status.h

libtwin8_a_SOURCES += \
	disk/bytes.h \
	disk/crc.h \
	disk/dfs_image.c disk/dfs_image.h \
	disk/file_system.h \
	disk/image_decode.c \
	disk/inf.c disk/inf.h \
	disk/mgt.c disk/mgt.h \
	disk/mgt_entry.c disk/mgt_entry.h \
	disk/sam_boot.c disk/sam_boot.h \
	disk/tape.c disk/tape.h \
	disk/uef.c disk/uef.h \
	disk/volume.c disk/volume.h \
	disk/volume_dfs.c \
	disk/volume_mgt.c \
	disk/volume_tape.c
