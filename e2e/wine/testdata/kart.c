// A game with one window. When it is asked to close it saves, which is to print "saved", and ends.
// With any argument it saves and plays on.
#include <stdio.h>
#include <windows.h>

static BOOL stubborn;

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
  if (message != WM_CLOSE) return DefWindowProcA(window, message, first, second);
  puts("saved");
  fflush(stdout);
  if (!stubborn) PostQuitMessage(0);
  return 0;
}

int main(int argc, char **argv) {
  stubborn = argc > 1;
  RegisterClassA(&(WNDCLASSA){.lpfnWndProc = handle, .lpszClassName = "Kart"});
  if (!CreateWindowA("Kart", "Kart", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0, 320, 200, NULL, NULL, NULL, NULL)) return 2;
  MSG message;
  while (GetMessageA(&message, NULL, 0, 0) > 0) DispatchMessageA(&message);
  return 0;
}
