# `make capstone`: builds capstone/ with the chosen tools, and runs it.

# Conda sets BUILD in the environment, so only the command line counts.
# $(call one_of,VARIABLE,VALUES): the first of the values is the default.
one_of = $(if $(call on_command_line,$1),$(or \
  $(if $(word 2,$(value $1)),,$(firstword $(foreach known,$2,$(filter $(known),$(value $1))))),\
  $(error $1=$(value $1) is not one of: $2)),$(firstword $2))
capstone_layout = $(call one_of,LAYOUT,static shared lto)
capstone_system = $(call one_of,BUILD,make cmake)

# LAB_CONFIG stands for the compilers and ARCH. The path is relative, since make
# would split the checkout's own at a space.
capstone_folder = build/capstone/$$LAB_CONFIG/$(capstone_system)-$(capstone_layout)
capstone_make = make -C capstone --no-print-directory -j"$$(nproc)" NVCC=nvcc CXX=g++ \
  LAYOUT=$(capstone_layout) B="../$$folder"
capstone_cmake = cmake -S capstone -B "$$folder" -DLAYOUT=$(capstone_layout) && \
  cmake --build "$$folder" -j"$$(nproc)"

.PHONY: capstone
capstone:
	$(if $(filter lto,$(capstone_layout)),@$(LAB) need lto)
	@tools=$$($(LAB) env) && eval "$$tools" && unset MAKEFLAGS MAKELEVEL && \
	  folder=$(capstone_folder) && $(capstone_$(capstone_system)) && cd "$$folder" || exit; \
	  ./app; status=$$?; \
	  case $$status:$${REQUIRE_GPU:-0} in \
	    0:*) echo "The GPU's picture is $$folder/picture.png";; \
	    77:0) echo "There is no GPU, so the host made the picture: $$folder/picture-by-host.png";; \
	    77:*) echo "error: no GPU, and REQUIRE_GPU=1 forbids skipping" >&2; exit 1;; \
	    *) exit $$status;; \
	  esac
