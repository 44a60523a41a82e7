tjoin_SOURCES = \
	cmd/command.c \
	cmd/command.h \
	cmd/console.c \
	cmd/console.h \
	cmd/flink_option.c \
	cmd/help.c \
	cmd/help.h \
	cmd/input_options.c \
	cmd/join_options.c \
	cmd/live_options.c \
	cmd/lookup_options.c \
	cmd/machine.c \
	cmd/machine.h \
	cmd/main.c \
	cmd/options.c \
	cmd/options.h \
	cmd/process_options.c \
	cmd/shard_option.c \
	cmd/signals.c \
	cmd/signals.h \
	cmd/state_options.c \
	cmd/values.c \
	cmd/values.h \
	cmd/words.c \
	cmd/words.h
