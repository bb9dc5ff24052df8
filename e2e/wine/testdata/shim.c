// What Wine 8 lacks for a Go program, built as bcryptprimitives.dll. Go's runtime loads that library before any
// other, so it can also stand in for a few functions of the system. The program under test is unchanged.
#include <winsock2.h>

#include <stdio.h>
#include <windows.h>
#include <winternl.h>

// ---- Random numbers, which are what Go loads this library for.

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG size); // RtlGenRandom

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return SystemFunction036(buffer, size); }

// ---- Unix sockets. Each is a TCP socket on loopback, and its file holds the port.

typedef struct {
  short family;
  char path[108];
} UnixAddress;

enum { MOST_SOCKETS = 4096 };

// The address that each socket was bound to, by its handle. Handles are multiples of four.
static UnixAddress bound[MOST_SOCKETS];
static UnixAddress *address_of(SOCKET s) { return &bound[s / 4 % MOST_SOCKETS]; }

static FILE *open_utf8(const char *path, const WCHAR *mode) {
  WCHAR wide[MAX_PATH];
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH);
  return _wfopen(wide, mode);
}

static BOOL write_number(const char *path, int number) {
  FILE *file = open_utf8(path, L"w");
  return file && fprintf(file, "%d", number) > 0 && fclose(file) == 0;
}

// read_number returns 0 if there is no such file.
static int read_number(const char *path) {
  int number = 0;
  FILE *file = open_utf8(path, L"r");
  if (file) {
    fscanf(file, "%d", &number);
    fclose(file);
  }
  return number;
}

static struct sockaddr_in loopback(int port) {
  return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int bind_to_free_port(SOCKET s) {
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  bind(s, (struct sockaddr *)&address, size);
  getsockname(s, (struct sockaddr *)&address, &size);
  return ntohs(address.sin_port);
}

// A client leaves its process id in a file named after its port, for the server to ask about.
static void peer_file(char path[MAX_PATH], int port) { sprintf(path, "C:\\windows\\temp\\peer-%d", port); }

static int fail_with(int error) {
  WSASetLastError(error);
  return SOCKET_ERROR;
}

static SOCKET WINAPI shim_socket(int family, int type, int protocol, WSAPROTOCOL_INFOW *info, GROUP group, DWORD flags) {
  SOCKET s = WSASocketW(family == AF_UNIX ? AF_INET : family, type, protocol, info, group, flags);
  if (s != INVALID_SOCKET) address_of(s)->family = 0;
  return s;
}

static int WINAPI shim_bind(SOCKET s, UnixAddress *address, int size) {
  if (address->family != AF_UNIX) return bind(s, (struct sockaddr *)address, size);
  if (read_number(address->path)) return fail_with(WSAEADDRINUSE);
  *address_of(s) = *address;
  return write_number(address->path, bind_to_free_port(s)) ? 0 : fail_with(WSAENETDOWN);
}

static int WINAPI shim_getsockname(SOCKET s, UnixAddress *address, int *size) {
  if (address_of(s)->family != AF_UNIX) return getsockname(s, (struct sockaddr *)address, size);
  *address = *address_of(s);
  *size = sizeof *address;
  return 0;
}

static int WINAPI shim_connect(SOCKET s, UnixAddress *address, int size) {
  if (address->family != AF_UNIX) return connect(s, (struct sockaddr *)address, size);
  struct sockaddr_in server = loopback(read_number(address->path));
  if (server.sin_port == 0) return fail_with(WSAECONNREFUSED);
  char path[MAX_PATH];
  peer_file(path, bind_to_free_port(s));
  write_number(path, GetCurrentProcessId());
  return connect(s, (struct sockaddr *)&server, sizeof server);
}

static int peer_process(SOCKET s, DWORD *pid) {
  struct sockaddr_in peer;
  int size = sizeof peer;
  if (getpeername(s, (struct sockaddr *)&peer, &size)) return SOCKET_ERROR;
  char path[MAX_PATH];
  peer_file(path, ntohs(peer.sin_port));
  *pid = read_number(path);
  return 0;
}

static int WINAPI shim_ioctl(SOCKET s, DWORD code, void *in, DWORD in_size, void *out, DWORD out_size, DWORD *returned,
                             WSAOVERLAPPED *overlapped, LPWSAOVERLAPPED_COMPLETION_ROUTINE done) {
  switch (code) {
  case 0x58000100: // SIO_AF_UNIX_GETPEERPID
    return peer_process(s, out);
  case 0x98000011: // SIO_TCP_INITIAL_RTO and SIO_UDP_NETRESET are tunings that Go sets and Wine refuses
  case 0x9800000f:
    return 0;
  }
  return WSAIoctl(s, code, in, in_size, out, out_size, returned, overlapped, done);
}

// ---- Services. Go takes itself for one if its parent is services.exe in session 0, and Wine has that in session 1.

static NTSTATUS NTAPI shim_query_system(SYSTEM_INFORMATION_CLASS class, BYTE *answer, ULONG size, ULONG *returned) {
  enum { OFFSET_OF_SESSION = 100 }; // MinGW's header leaves the field unnamed
  NTSTATUS status = NtQuerySystemInformation(class, answer, size, returned);
  if (status != 0 || class != SystemProcessInformation) return status;
  for (;;) {
    SYSTEM_PROCESS_INFORMATION *process = (SYSTEM_PROCESS_INFORMATION *)answer;
    if (process->ImageName.Buffer && _wcsnicmp(process->ImageName.Buffer, L"services.exe", 12) == 0) {
      *(ULONG *)(answer + OFFSET_OF_SESSION) = 0;
    }
    if (process->NextEntryOffset == 0) return status;
    answer += process->NextEntryOffset;
  }
}

// ---- Deleting and renaming. Go falls back from the newer calls only if it gets the answer of an older Windows.

static NTSTATUS NTAPI shim_set_file(HANDLE file, IO_STATUS_BLOCK *io, void *info, ULONG size, FILE_INFORMATION_CLASS class) {
  enum { DISPOSITION_EX = 64, RENAME_EX = 65 };
  const NTSTATUS invalid_info_class = 0xC0000003;
  if ((int)class == DISPOSITION_EX || (int)class == RENAME_EX) return invalid_info_class;
  return NtSetInformationFile(file, io, info, size, class);
}

// ---- Standing in. Go looks functions up by name, so this process's copy of a library's export table is changed.

// An export is a 32-bit offset from its library, so the way to a stand-in leads through a jump that lies near.
static BYTE *jump_near(BYTE *library, void *target) {
  BYTE *jump = NULL;
  for (BYTE *place = library; !jump; place += 0x10000) {
    jump = VirtualAlloc(place, 4096, MEM_COMMIT | MEM_RESERVE, PAGE_EXECUTE_READWRITE);
  }
  const BYTE move_to_rax[] = {0x48, 0xb8}, jump_to_rax[] = {0xff, 0xe0};
  memcpy(jump, move_to_rax, 2);
  memcpy(jump + 2, &target, 8);
  memcpy(jump + 10, jump_to_rax, 2);
  return jump;
}

static void stand_in(const char *library_name, const char *function, void *replacement) {
  BYTE *library = (BYTE *)GetModuleHandleA(library_name);
  IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(library + ((IMAGE_DOS_HEADER *)library)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports =
      (IMAGE_EXPORT_DIRECTORY *)(library + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  DWORD *addresses = (DWORD *)(library + exports->AddressOfFunctions);
  DWORD *names = (DWORD *)(library + exports->AddressOfNames);
  WORD *ordinals = (WORD *)(library + exports->AddressOfNameOrdinals);
  DWORD protection;
  VirtualProtect(addresses, sizeof(DWORD) * exports->NumberOfFunctions, PAGE_READWRITE, &protection);
  for (DWORD i = 0; i < exports->NumberOfNames; i++) {
    if (strcmp((char *)library + names[i], function) == 0) addresses[ordinals[i]] = jump_near(library, replacement) - library;
  }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
  if (reason == DLL_PROCESS_ATTACH) {
    stand_in("ws2_32", "WSASocketW", shim_socket);
    stand_in("ws2_32", "bind", shim_bind);
    stand_in("ws2_32", "getsockname", shim_getsockname);
    stand_in("ws2_32", "connect", shim_connect);
    stand_in("ws2_32", "WSAIoctl", shim_ioctl);
    stand_in("ntdll", "NtQuerySystemInformation", shim_query_system);
    stand_in("ntdll", "NtSetInformationFile", shim_set_file);
  }
  return TRUE;
}
