# The front door. The `##` comments are what `make help` prints.

ROOT := .
include mk/settings.mk
include mk/capstone.mk

# Each command chooses its tools afresh, and uses the cores by itself.
unexport LAB_CONFIG LOG FILES HANDINS EXERCISES FORMAT TIME_LIMIT
export LAB_V := $(if $(call on_command_line,V),$(V))
.NOTPARALLEL:
.DEFAULT_GOAL := help
.PHONY: bench-attempts help list next watch grade shell diagnose inspect test matrix bench bench-diagnoser \
        bench-capstone bench-cases bench-checks bench-fixes bench-links fetch site docs lint \
        bench-mysteries bench-suite test-cases dist clean distclean FORCE

MAINT = PYTHONPATH=$(call quote,$(CURDIR))/scripts$${PYTHONPATH:+:$$PYTHONPATH} $(call quote,$(PYTHON)) -m maint
N = $(call quote,$*)
# Other software sets names such as BUILD in the environment, so these count only on the command line.
given = $(call quote,$(if $(call on_command_line,$1),$(value $1)))
# One path, even with spaces in it, or else a list in which wildcards expand.
paths = $(if $(shell test -e $(call quote,$1) && echo one),$(call quote,$1),\
  $(foreach word,$1,$(foreach path,$(or $(wildcard $(word)),$(word)),$(call quote,$(path)))))

help:
	@sed -n 's/^## \{0,1\}//p' Makefile

## Learn
##   make list               the course's chapters, and your progress
##   make case-N             one case: the failure, its cause, and the fix
##                           [V=1 shows every command and message in full]
##   make export-N           the case as a folder that stands alone, in dist/
##   make shell              a shell with the lessons' tools on PATH
##   make capstone           build a path tracer in six libraries, and render
##                           [LAYOUT=static|shared|lto] [BUILD=make|cmake]
list:
	@$(LAB) listing
case-%: FORCE
	@$(LAB) case $N
export-%: FORCE
	@$(LAB) export $N
shell:
	@$(LAB) shell

##
## Practise
##   make next               start the course's next unsolved exercise
##   make watch              check an attempt each time you save it
##                           [keys: h hint, l list, s skip, q quit]
##   make try-N              a copy of a broken case in work/, to mend
##   make check-N            build and judge your copy
##   make hint-N             a nudge, then the cause, then the fix
##   make reset-N            start again; the old attempt is kept
##   make grade HANDINS=dir  check a folder of hand-ins, into one table
##                           [EXERCISES='8 3 2'] [FORMAT=csv] [TIME_LIMIT=seconds]
next:
	@$(LAB) next_one
watch:
	@$(LAB) watch
watch-%: FORCE
	@$(LAB) watch $N
grade:
	$(if $(value HANDINS),,$(error name the folder: make grade HANDINS=hand-ins))
	@$(LAB) grade $(call quote,$(value HANDINS)) $(call given,EXERCISES) $(call given,FORMAT) \
	  $(call given,TIME_LIMIT)
try-%: FORCE
	@$(LAB) start $N
check-%: FORCE
	@$(LAB) check $N
hint-%: FORCE
	@$(LAB) hint $N
reset-%: FORCE
	@$(LAB) reset $N

##
## Work on the capstone, a renderer in six libraries
##   make try-build-N        write its build yourself, in stages 1, 2 and 3
##   make mystery SEED=n     a copy with a fault to find; FAULTS=1..3 BUILD=cmake
##   make check-mystery SEED=n, and hint-mystery, reset-mystery, watch-mystery
.PHONY: mystery check-mystery hint-mystery reset-mystery watch-mystery
unexport SEED FAULTS
mystery:
	@$(LAB) mystery $(call given,SEED) $(call given,FAULTS) $(call given,BUILD)
check-mystery hint-mystery reset-mystery watch-mystery: %-mystery:
	@$(LAB) $* mystery-$(call given,SEED)

##
## Diagnose your own build
##   make diagnose LOG=file  from a build log to the cause and the fix
##   make inspect FILES=...  the same from objects, libraries or a build folder
diagnose:
	$(if $(value LOG),,$(error name the log: make diagnose LOG=build.log))
	@$(LAB) linklab diagnose -- $(call quote,$(call home_expanded,$(value LOG)))
inspect:
	$(if $(value FILES),,$(error name the files: make inspect FILES='main.o libx.a'))
	@$(LAB) linklab inspect -- $(call paths,$(value FILES))

##
## Prove and measure
##   make test, test-N       every test, or one case's
##   make test-cases         only the verdicts: broken fails, and fixed works
##   make matrix             every case on every supported toolkit
##   make bench              what separate compilation costs
##   make bench-capstone     what each layout of the capstone costs
##   make bench-diagnoser    how fast the diagnoser is
##   make bench-fixes        how many broken builds its fixes cure
##   make bench-mysteries    how often it names a true fault of a mystery
##   make bench-attempts     how often the verdict on an exercise is right
##   make bench-links        how often its model agrees with the real linkers
##   make bench-cases        what make case-N adds to its compiler commands
##   make bench-checks       the same for make check-N
##   make bench-suite        what the tests cost, in compiles for each case
test test-cases bench-suite: export LAB_TESTS := $(call setting,TESTS,)
test:
	@$(LAB) test
test-cases:
	@$(LAB) verdicts
test-%: FORCE
	@$(LAB) test $N
matrix bench bench-mysteries bench-suite:
	@$(MAINT) $@
bench-attempts bench-capstone bench-cases bench-checks bench-diagnoser:
	@tools=$$($(LAB) env) && eval "$$tools" && $(MAINT) $@
bench-fixes:
	@tools=$$($(LAB) env) && eval "$$tools" && $(MAINT).bench.fixes
bench-links:
	@tools=$$($(LAB) env) && eval "$$tools" && pytest=$$($(LAB) fetched pytest) && \
	  LINKS=1000 LINKS_SEED=1 LINKS_SOURCES=24 PYTHONPATH=$$pytest \
	  $(call quote,$(PYTHON)) -m pytest -qs tests/unit/test_link_model.py

##
## Maintain
##   make fetch              fetch now all that a class needs, to work offline
##   make site               the lessons as a static site, in build/site/
##   make docs               regenerate the error index and the diagrams
##   make lint               the linters, and the direction of imports
##   make dist               a source tarball in dist/
##   make clean, distclean   remove what was built; and what was fetched
fetch:
	@$(LAB) offline
site docs:
	@$(MAINT) $@
lint:
	@PYTHON=$(call quote,$(PYTHON)) scripts/lint
dist:
	@PYTHON=$(call quote,$(PYTHON)) scripts/dist
clean:
	rm -rf build
	rm -f dist/cuda-link-lab-*.tar.gz
	@rmdir dist 2>/dev/null || true
distclean: clean
	rm -rf .toolchain

##
## Variables (docs/reference.md has them all)
##   CUDA=12.4               fetch and use that toolkit
##   NVCC=path, CXX=path     use these compilers
##   ARCH=sm_86              build for this architecture, not the GPU's
##   REQUIRE_GPU=1           a skipped GPU run is a failure
