// winbrand.dll, which Wine 8 lacks. The tray's library asks it for the name of the system.
#include <windows.h>

__declspec(dllexport) WCHAR *BrandingFormatString(const WCHAR *format) {
  const WCHAR name[] = L"Windows 10";
  return lstrcpyW(GlobalAlloc(GMEM_FIXED, sizeof name), name);
}
