// Holds the guard's service open, as the Services window or a virus scanner does, until its input ends.
#include <stdio.h>
#include <windows.h>

int main(void) {
  if (!OpenServiceA(OpenSCManagerA(NULL, NULL, SC_MANAGER_CONNECT), "agentforge-guard", SERVICE_QUERY_STATUS)) return 1;
  puts("holding");
  fflush(stdout);
  while (getchar() != EOF) continue;
  return 0;
}
