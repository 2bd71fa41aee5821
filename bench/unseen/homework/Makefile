CC=nvcc
CFLAGS=-arch=sm_75 -rdc=true
FILES=main.cu fall.cu params.cu

all:
	$(CC) $(CFLAGS) -O2 $(FILES) -o hw4

debug:
	$(CC) $(CFLAGS) -g -G $(FILES) -o hw4_debug

clean:
	rm -f hw4 hw4_debug
