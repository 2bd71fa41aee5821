SUBDIRS = kernel driver

.PHONY: all clean $(SUBDIRS)

all: $(SUBDIRS)

$(SUBDIRS):
	cd $@ && $(MAKE)

driver: kernel

clean:
	@for d in $(SUBDIRS); do (cd $$d && $(MAKE) clean); done
