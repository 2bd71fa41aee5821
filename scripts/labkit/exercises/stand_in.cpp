// A stand-in for the CUDA runtime, which shows what a program asks of the GPU.
// It keeps track of device memory, but runs no kernel. dry_run.py loads it with
// LD_AUDIT, and reads what it writes to the folder $LAB_DRY_RUN.
//
// A static runtime cannot be replaced by preloading. So this does as a debugger
// does: it puts a breakpoint on each function of every runtime that is loaded,
// and sends the call to the function of that name below.
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// An auditing library has its own copy of each library that it uses, so this
// one keeps to the C library.
template <typename T>
struct List {
  T* items;
  size_t size;
  T& add(const T& item) {
    items = static_cast<T*>(realloc(items, ++size * sizeof(T)));
    return items[size - 1] = item;
  }
  T* begin() const { return items; }
  T* end() const { return items + size; }
};

struct Dim3 {
  unsigned x, y, z;
};

// One copy of the runtime, in the program or in a shared library.
struct Runtime {
  bool configured;
  Dim3 grid, block;
  size_t shared_bytes;
  void* stream;
};

struct Breakpoint {
  char* address;
  const char* name;
  Runtime* runtime;
};

struct LoadedFile {
  uintptr_t start;
  const char* path;
};

// A kernel or a variable, which the host knows by the address of a shadow.
struct DeviceSymbol {
  const Runtime* runtime;
  const void* shadow;
  size_t image;
  const char* name;
};

struct Allocation {
  unsigned char* bytes;
  size_t size;
  bool has_data;  // Whether the host has copied more than zeros into it.
};

List<Breakpoint> breakpoints;
List<LoadedFile> files;
List<DeviceSymbol> symbols;
List<Allocation> allocations;
Runtime* called;  // The runtime whose function is being stood in for.
size_t images, launches;
int events;

// Nothing is mapped at a device address, so the host crashes if it reads one.
constexpr uint64_t kDeviceBase = 0x4000ull << 32;
constexpr int kHostToDevice = 1, kDeviceToHost = 2, kInferred = 4;
void* const kLegacyStream = reinterpret_cast<void*>(1);  // The default stream.

FILE* open_in_folder(const char* name, const char* mode) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", getenv("LAB_DRY_RUN"), name);
  return fopen(path, mode);
}

// Ends the run: at a "fault" that a GPU would meet too, or at something
// "unknown", which this file does not model.
[[noreturn]] void stop(const char* kind, const char* what) {
  dprintf(events, "%s %s\n", kind, what);
  _exit(2);
}

uint64_t hash(const void* data, size_t size, uint64_t state = 0) {
  for (size_t i = 0; i < size; ++i) {
    state = (state + static_cast<const unsigned char*>(data)[i] + 1) *
            0x9e3779b97f4a7c15;
    state ^= state >> 29;
  }
  return state;
}

// Makes up contents that depend on the seed. Read as floats, they are finite.
void make_up(void* data, size_t size, uint64_t seed) {
  for (size_t i = 0; i < size; ++i) {
    seed = hash("", 1, seed);
    static_cast<unsigned char*>(data)[i] = 0x30 + seed % 16;
  }
}

Allocation* allocation_at(const void* pointer) {
  const uint64_t index = (uintptr_t(pointer) - kDeviceBase) >> 32;
  return index < allocations.size ? allocations.items + index : nullptr;
}

uint32_t offset_of(const void* pointer) {
  return uintptr_t(pointer);
}

// A pointer's part in the direction of a copy, if it points to the device.
int side_of(const void* pointer, int direction) {
  return allocation_at(pointer) ? direction : 0;
}

void check_direction(int kind, int actual) {
  if (kind != kInferred && kind != actual) {
    stop("unknown", "a copy's direction does not fit its pointers");
  }
}

// Where the bytes behind a host or a device pointer really are.
void* behind(const void* pointer, size_t size) {
  const Allocation* memory = allocation_at(pointer);
  if (!memory) return const_cast<void*>(pointer);
  if (offset_of(pointer) + size > memory->size) {
    stop("fault", "it reaches outside its device memory");
  }
  return memory->bytes + offset_of(pointer);
}

// Returns whether the bytes are more than zeros.
bool record_upload(const void* from, size_t size) {
  const char* bytes = static_cast<const char*>(from);
  const bool has_data = size_t(std::count(bytes, bytes + size, 0)) < size;
  dprintf(events, "upload %zu %s\n", size, has_data ? "data" : "zeros");
  return has_data;
}

void save_image(size_t part, const void* data, size_t size) {
  char name[64];
  snprintf(name, sizeof name, "%zu-%03zu.bin", images, part);
  FILE* file = open_in_folder(name, "w");
  if (!file || fwrite(data, 1, size, file) != size || fclose(file)) {
    stop("unknown", "its device code could not be saved");
  }
}

void save_fatbin(size_t part, const void* fatbin) {
  struct Header {
    uint32_t magic;
    uint16_t version, size;
    uint64_t size_of_rest;
  };
  const auto* header = static_cast<const Header*>(fatbin);
  save_image(part, fatbin, header->size + header->size_of_rest);
}

const DeviceSymbol& registered(const void* shadow) {
  const DeviceSymbol* found = nullptr;
  for (const DeviceSymbol& symbol : symbols) {
    if (symbol.runtime != called || symbol.shadow != shadow) continue;
    if (found && found->image != symbol.image) {
      stop("unknown", "two kernels or variables share one host symbol");
    }
    found = &symbol;
  }
  if (found) return *found;
  stop("fault", "it uses a kernel or variable that its runtime does not know");
}

// Records a launch. In place of the kernel's work, every allocation that it was
// given gets new contents, so what is read back shows where it came from.
int launch(const DeviceSymbol& kernel, Dim3 grid, Dim3 block, void** arguments,
           size_t shared_bytes, void* stream) {
  if (stream && stream != kLegacyStream) {
    stop("unknown", "it launches into a stream");
  }
  dprintf(events, "launch %zu %s %u,%u,%u %u,%u,%u %zu", kernel.image,
          kernel.name, grid.x, grid.y, grid.z, block.x, block.y, block.z,
          shared_bytes);
  // Only the device code says how large the arguments are. dry_run.py reads
  // that after a first run, and lists the sizes for each launch of a second.
  char name[64];
  snprintf(name, sizeof name, "%zu.sizes", launches++);
  if (FILE* sizes = open_in_folder(name, "r")) {
    for (size_t i = 0, size; fscanf(sizes, "%zu", &size) == 1; ++i) {
      void* pointer = size == 8 ? *static_cast<void**>(arguments[i]) : nullptr;
      if (const Allocation* memory = allocation_at(pointer)) {
        const uint64_t contents = hash(memory->bytes, memory->size);
        dprintf(events, " %s%" PRIx64 "+%u",
                memory->has_data ? "" : "blank:", contents, offset_of(pointer));
        make_up(memory->bytes, memory->size, contents + launches * 256 + i);
      } else {
        dprintf(events, " %" PRIx64, hash(arguments[i], size));
      }
    }
    fclose(sizes);
  }
  dprintf(events, "\n");
  return 0;
}

}  // namespace

#define SUCCEEDS(name) \
  int name() {         \
    return 0;          \
  }

extern "C" {

// --- Registration, which runs before main ---

struct FatbinWrapper {
  int magic, version;
  const void* fatbin;
  const void* const* modules;  // In version 2: the inputs of the device link.
};

size_t __cudaRegisterFatBinary(const FatbinWrapper* wrapper) {
  const LoadedFile* holder = nullptr;
  for (const LoadedFile& file : files) {
    const bool below = file.start <= uintptr_t(wrapper);
    if (below && (!holder || file.start > holder->start)) holder = &file;
  }
  dprintf(events, "image %zu %s\n", ++images, holder ? holder->path : "");
  save_fatbin(0, wrapper->fatbin);
  for (size_t i = 0; wrapper->version == 2 && wrapper->modules[i]; ++i) {
    save_fatbin(i + 1, wrapper->modules[i]);
  }
  return images;
}

void __cudaRegisterFunction(size_t image, const void* shadow, const char*,
                            const char* name) {
  symbols.add({called, shadow, image, strdup(name)});
}

void __cudaRegisterVar(size_t image, const void* shadow, const char*,
                       const char* name) {
  symbols.add({called, shadow, image, strdup(name)});
}

void __cudaRegisterManagedVar() {
  stop("unknown", "it has a managed variable");
}

SUCCEEDS(__cudaRegisterFatBinaryEnd)
SUCCEEDS(__cudaUnregisterFatBinary)

// --- The device ---

int cudaDriverGetVersion(int* version) {
  return *version = 99000, 0;
}
int cudaGetDeviceCount(int* count) {
  return *count = 1, 0;
}
int cudaGetDevice(int* device) {
  return *device = 0, 0;
}
int cudaSetDevice(int device) {
  if (device) stop("unknown", "it asks for a second GPU");
  return 0;
}
int cudaGetDeviceProperties(char* name) {
  return strcpy(name, "stand-in"), 0;
}

int cudaDeviceSetLimit(int limit, size_t value) {
  dprintf(events, "limit %d %zu\n", limit, value);
  return 0;
}

SUCCEEDS(cudaGetLastError)
SUCCEEDS(cudaPeekAtLastError)
SUCCEEDS(cudaDeviceSynchronize)
SUCCEEDS(cudaStreamSynchronize)

// --- Timing, which a learner may have added ---

int cudaEventCreate(void** event) {
  return *event = nullptr, 0;
}
int cudaEventElapsedTime(float* milliseconds) {
  return *milliseconds = 1, 0;
}

SUCCEEDS(cudaEventRecord)
SUCCEEDS(cudaEventSynchronize)
SUCCEEDS(cudaEventDestroy)

// --- Memory ---

int cudaMalloc(uint64_t* pointer, size_t size) {
  if (size > 1 << 28) stop("unknown", "it allocates very much device memory");
  *pointer = kDeviceBase + (allocations.size << 32);
  allocations.add({static_cast<unsigned char*>(malloc(size)), size});
  make_up(allocations.end()[-1].bytes, size, 0);
  return 0;
}

int cudaMallocPitch(uint64_t* pointer, size_t* pitch, size_t width,
                    size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * height);
}

int cudaFree(void* pointer) {
  Allocation* memory = allocation_at(pointer);
  if (pointer && (!memory || !memory->bytes)) {
    stop("fault", "it frees device memory that it does not have");
  }
  if (memory) *memory = {};
  return 0;
}

int cudaMemset(void* pointer, int value, size_t size) {
  if (!allocation_at(pointer)) stop("unknown", "it sets memory of the host");
  memset(behind(pointer, size), value, size);
  return 0;
}

int cudaMemcpy(void* to, const void* from, size_t size, int kind) {
  const int actual = side_of(to, kHostToDevice) | side_of(from, kDeviceToHost);
  check_direction(kind, actual);
  if (actual == kHostToDevice && record_upload(from, size)) {
    allocation_at(to)->has_data = true;
  }
  if (actual == kDeviceToHost) dprintf(events, "download %zu\n", size);
  memmove(behind(to, size), behind(from, size), size);
  return 0;
}

int cudaMemcpyAsync(void* to, const void* from, size_t size, int kind) {
  return cudaMemcpy(to, from, size, kind);
}

int cudaMemcpy2D(char* to, size_t to_pitch, const char* from, size_t from_pitch,
                 size_t width, size_t height, int kind) {
  for (size_t row = 0; row < height; ++row) {
    cudaMemcpy(to + row * to_pitch, from + row * from_pitch, width, kind);
  }
  return 0;
}

int cudaMemcpyToSymbol(const void* shadow, const void* from, size_t size,
                       size_t offset, int kind) {
  check_direction(kind, kHostToDevice | side_of(from, kDeviceToHost));
  const DeviceSymbol& variable = registered(shadow);
  record_upload(behind(from, size), size);
  dprintf(events, "write %zu %s %" PRIx64 "\n", variable.image, variable.name,
          hash(behind(from, size), size, offset));
  return 0;
}

int cudaMemcpyFromSymbol(void* to, const void* shadow, size_t size,
                         size_t offset, int kind) {
  check_direction(kind, kDeviceToHost | side_of(to, kHostToDevice));
  const DeviceSymbol& variable = registered(shadow);
  dprintf(events, "download %zu\nread %zu %s\n", size, variable.image,
          variable.name);
  make_up(behind(to, size), size, offset + 1);
  return 0;
}

// --- Launches ---

int __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t shared_bytes,
                                void* stream) {
  *called = {true, grid, block, shared_bytes, stream};
  return 0;
}

int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, size_t* shared_bytes,
                               void** stream) {
  if (!called->configured) {
    stop("fault", "a launch starts in one CUDA runtime and ends in another");
  }
  *grid = called->grid;
  *block = called->block;
  *shared_bytes = called->shared_bytes;
  *stream = called->stream;
  called->configured = false;
  return 0;
}

int cudaLaunchKernel(const void* shadow, Dim3 grid, Dim3 block,
                     void** arguments, size_t shared_bytes, void* stream) {
  return launch(registered(shadow), grid, block, arguments, shared_bytes,
                stream);
}

// What a kernel is allowed becomes part of it, as a variable's value does.
int cudaFuncSetAttribute(const void* shadow, int attribute, int value) {
  const DeviceSymbol& kernel = registered(shadow);
  dprintf(events, "write %zu %s %d=%d\n", kernel.image, kernel.name, attribute,
          value);
  return 0;
}

// From CUDA 13, a launch goes through a handle. Here that is the shadow itself.
int __cudaGetKernel(const void** handle, const void* shadow) {
  return *handle = shadow, 0;
}

int __cudaLaunchKernel(const void* handle, Dim3 grid, Dim3 block,
                       void** arguments, size_t shared_bytes, void* stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

struct LaunchConfiguration {
  Dim3 grid, block;
  size_t shared_bytes;
  void* stream;
};

int cudaLaunchKernelExC(const LaunchConfiguration* how, const void* shadow,
                        void** arguments) {
  return cudaLaunchKernel(shadow, how->grid, how->block, arguments,
                          how->shared_bytes, how->stream);
}

// --- What Thrust asks before it launches ---

struct KernelAttributes {
  size_t shared_bytes, constant_bytes, local_bytes;
  int most_threads, registers, ptx_version, binary_version;
};

int cudaFuncGetAttributes(KernelAttributes* attributes, const void* shadow) {
  registered(shadow);
  const int version = atoi(getenv("LAB_DRY_RUN_SM"));
  return *attributes = {0, 0, 0, 1024, 32, version, version}, 0;
}

// Thrust asks for limits and for the number of multiprocessors.
int cudaDeviceGetAttribute(int* value) {
  return *value = 65535, 0;
}

int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                           const void* shadow) {
  registered(shadow);
  return *blocks = 1, 0;
}

// --- The driver, as far as a program needs it to launch code that it linked
// ---

int cuModuleLoadData(size_t* module, const Elf64_Ehdr* cubin) {
  if (memcmp(cubin, ELFMAG, SELFMAG)) stop("unknown", "it loads PTX itself");
  dprintf(events, "image %zu \n", *module = ++images);
  save_image(0, cubin,
             std::max(cubin->e_shoff + cubin->e_shnum * sizeof(Elf64_Shdr),
                      cubin->e_phoff + cubin->e_phnum * sizeof(Elf64_Phdr)));
  return 0;
}

int cuModuleGetFunction(size_t* function, size_t module, const char* name) {
  *function = symbols.size;
  symbols.add({nullptr, nullptr, module, strdup(name)});
  return 0;
}

int cuLaunchKernel(size_t function, unsigned gx, unsigned gy, unsigned gz,
                   unsigned bx, unsigned by, unsigned bz, unsigned shared_bytes,
                   void* stream, void** arguments) {
  return launch(symbols.items[function], {gx, gy, gz}, {bx, by, bz}, arguments,
                shared_bytes, stream);
}

SUCCEEDS(cuModuleUnload)

}  // extern "C"

// --- The breakpoints ---

extern "C" char __ehdr_start;  // Where this library is loaded.

namespace {

struct Function {
  const char* name;
  uintptr_t offset;
};

List<Function> replacements;

// The functions that an ELF file defines, if their names could be CUDA's.
List<Function> cuda_functions(const char* path) {
  List<Function> found = {};
  const int descriptor = open(path, O_RDONLY);
  void* contents = mmap(nullptr, lseek(descriptor, 0, SEEK_END), PROT_READ,
                        MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (contents == MAP_FAILED) return found;
  const char* file = static_cast<const char*>(contents);
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(file);
  const auto* sections =
      reinterpret_cast<const Elf64_Shdr*>(file + header->e_shoff);
  for (int i = 0; i < header->e_shnum; ++i) {
    const Elf64_Shdr& table = sections[i];
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    const auto* symbol =
        reinterpret_cast<const Elf64_Sym*>(file + table.sh_offset);
    for (size_t left = table.sh_size / sizeof *symbol; left--; ++symbol) {
      const char* name =
          file + sections[table.sh_link].sh_offset + symbol->st_name;
      if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx &&
          !strncmp(name + strspn(name, "_"), "cu", 2) && !strchr(name, '.')) {
        found.add({name, symbol->st_value});
      }
    }
  }
  return found;
}

// The function above for a name such as cudaGetDeviceProperties_v2, if any.
char* replacement_for(const char* name) {
  for (const Function& own : replacements) {
    const size_t length = strlen(own.name);
    if (!strncmp(name, own.name, length) && strchr("_", name[length])) {
      return &__ehdr_start + own.offset;
    }
  }
  return nullptr;
}

// Whether a function is public, and does more than look up a constant.
bool needs_the_gpu(const char* name) {
  return !strncmp(name, "cuda", 4) && name[4] >= 'A' && name[4] <= 'Z' &&
         !strstr(name, "GetError") && !strstr(name, "RuntimeGetVersion");
}

void set_breakpoints(const List<Function>& functions, uintptr_t base) {
  auto* runtime = static_cast<Runtime*>(calloc(1, sizeof(Runtime)));
  const size_t page = getpagesize();
  for (const auto& [name, offset] : functions) {
    if (!replacement_for(name) && !needs_the_gpu(name)) continue;
    char* address = reinterpret_cast<char*>(base + offset);
    if (mprotect(address - uintptr_t(address) % page, page,
                 PROT_READ | PROT_WRITE | PROT_EXEC)) {
      stop("unknown", "this system allows no breakpoints");
    }
    *address = '\xcc';
    breakpoints.add({address, name, runtime});
  }
}

void on_breakpoint(int, siginfo_t*, void* context) {
  static int calls;
  if (++calls > 20000) stop("unknown", "it calls the runtime without end");
  greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  for (const Breakpoint& point : breakpoints) {
    if (greg_t(point.address + 1) != next) continue;
    called = point.runtime;
    next = greg_t(replacement_for(point.name));
    if (next) return;
    stop("unknown it calls", point.name);
  }
  stop("unknown", "it stops at a breakpoint of its own");
}

}  // namespace

// --- What the loader calls; see rtld-audit(7) ---

extern "C" unsigned la_version(unsigned) {
  replacements = cuda_functions(getenv("LD_AUDIT"));
  events = fileno(open_in_folder("events", "a"));
  struct sigaction action = {};
  action.sa_sigaction = on_breakpoint;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  return LAV_CURRENT;
}

// Whoever asks for the driver gets a copy of this library, with breakpoints.
extern "C" char* la_objsearch(const char* name, uintptr_t*, unsigned) {
  return strcmp(name, "libcuda.so.1") ? const_cast<char*>(name)
                                      : getenv("LD_AUDIT");
}

// The constructors of global objects have run, and main is next.
extern "C" void la_preinit(uintptr_t*) {
  dprintf(events, "main\n");
}

// A file has been mapped, and none of its code has run yet.
extern "C" unsigned la_objopen(link_map* map, Lmid_t, uintptr_t*) {
  files.add({map->l_addr, strdup(map->l_name)});
  const List<Function> functions =
      cuda_functions(*map->l_name ? map->l_name : "/proc/self/exe");
  if (std::any_of(functions.begin(), functions.end(), [](const Function& f) {
        return !strcmp(f.name, "__cudaRegisterFatBinary");
      })) {
    set_breakpoints(functions, map->l_addr);
  }
  return 0;
}
