# Built as the starter plugin is. `make test` needs the test.sh beside this file.
override NAME := nccl
include ../starter/Makefile
