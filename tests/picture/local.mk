check_PROGRAMS += \
	tests/picture/pictures_test

tests_picture_pictures_test_SOURCES = \
	tests/picture/drawing.c tests/picture/drawing.h \
	tests/picture/pictures_test.c
