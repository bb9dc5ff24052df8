package window

import (
	"cmp"
	"errors"
	"os"
	"reflect"
	"runtime"
	"sync"
	"syscall"

	"github.com/ebitengine/purego"

	"agentforge/internal/phrase"
)

// GTK must be used from the process's first thread.
func init() { runtime.LockOSThread() }

// An object is a pointer to something of GTK's or WebKit's.
type object = uintptr

// c holds the functions of WebKitGTK and of the libraries that it loads. Only
// IdleAdd may be called from a goroutine other than the main one.
var c struct {
	Signal      func(signal int32, handler uintptr) uintptr                                      `c:"signal"`
	SetProgram  func(name string)                                                                `c:"g_set_prgname"`
	IdleAdd     func(priority int32, callback, data, free uintptr) uint32                        `c:"g_idle_add_full"`
	Connect     func(o object, signal string, handler, _, _ uintptr, _ int32) uintptr            `c:"g_signal_connect_data"`
	Unref       func(object)                                                                     `c:"g_object_unref"`
	Free        func(*byte)                                                                      `c:"g_free"`
	NewBytes    func(data []byte, size int) object                                               `c:"g_bytes_new"`
	UnrefBytes  func(object)                                                                     `c:"g_bytes_unref"`
	Ref         func(object) object                                                              `c:"g_object_ref"`
	NewStream   func(bytes object) object                                                        `c:"g_memory_input_stream_new_from_bytes"`
	Read        func(stream object, into []byte, size int, _, _ uintptr) int                     `c:"g_input_stream_read"`
	DecodeImage func(stream object, _, _ uintptr) object                                         `c:"gdk_pixbuf_new_from_stream"`
	EncodeImage func(image object, data **byte, size *int, format string, _, _, _ uintptr) int32 `c:"gdk_pixbuf_save_to_bufferv"`
	FreeList    func(*[maxURIs]*byte)                                                            `c:"g_strfreev"`
	AcceptDrag  func(drag object, action int32, time uint32)                                     `c:"gdk_drag_status"`
	KeyOf       func(event object, key *uint32) int32                                            `c:"gdk_event_get_keyval"`
	StateOf     func(surface object) uint32                                                      `c:"gdk_window_get_state"`
	Atom        func(name string, _ int32) object                                                `c:"gdk_atom_intern"`

	Init         func(argc, argv uintptr) int32                                       `c:"gtk_init_check"`
	Main         func()                                                               `c:"gtk_main"`
	Settings     func() object                                                        `c:"gtk_settings_get_default"`
	SetSetting   func(s object, name string, value int, origin string)                `c:"gtk_settings_set_long_property"`
	Grabber      func() object                                                        `c:"gtk_grab_get_current"`
	NewWindow    func(kind int32) object                                              `c:"gtk_window_new"`
	SetTitle     func(window object, title string)                                    `c:"gtk_window_set_title"`
	SetIcon      func(window, image object)                                           `c:"gtk_window_set_icon"`
	SetSize      func(window object, width, height int32)                             `c:"gtk_window_set_default_size"`
	SetPosition  func(window object, position int32)                                  `c:"gtk_window_set_position"`
	SetResizable func(window object, on bool)                                         `c:"gtk_window_set_resizable"`
	Present      func(window object)                                                  `c:"gtk_window_present"`
	IsActive     func(window object) int32                                            `c:"gtk_window_is_active"`
	SetLeastSize func(widget object, width, height int32)                             `c:"gtk_widget_set_size_request"`
	Surface      func(widget object) object                                           `c:"gtk_widget_get_window"`
	ShowAll      func(widget object)                                                  `c:"gtk_widget_show_all"`
	Hide         func(widget object)                                                  `c:"gtk_widget_hide"`
	Focus        func(widget object)                                                  `c:"gtk_widget_grab_focus"`
	Add          func(container, widget object)                                       `c:"gtk_container_add"`
	Clipboard    func(selection object) object                                        `c:"gtk_clipboard_get"`
	SetClipboard func(clipboard object, text string, size int32)                      `c:"gtk_clipboard_set_text"`
	HandOver     func(clipboard object)                                               `c:"gtk_clipboard_store"`
	HasText      func(clipboard object) int32                                         `c:"gtk_clipboard_wait_is_text_available"`
	CopiedURIs   func(clipboard object) *[maxURIs]*byte                               `c:"gtk_clipboard_wait_for_uris"`
	CopiedImage  func(clipboard object) object                                        `c:"gtk_clipboard_wait_for_image"`
	DraggedURIs  func(selection object) *[maxURIs]*byte                               `c:"gtk_selection_data_get_uris"`
	NewChooser   func(title string, parent object, action int32, _, _ uintptr) object `c:"gtk_file_chooser_native_new"`
	AskToReplace func(chooser object, on bool)                                        `c:"gtk_file_chooser_set_do_overwrite_confirmation"`
	StartIn      func(chooser object, folder string)                                  `c:"gtk_file_chooser_set_current_folder"`
	SuggestName  func(chooser object, name string)                                    `c:"gtk_file_chooser_set_current_name"`
	ChosenPath   func(chooser object) *byte                                           `c:"gtk_file_chooser_get_filename"`
	RunDialog    func(dialog object) int32                                            `c:"gtk_native_dialog_run"`

	Context         func() object                                            `c:"webkit_web_context_get_default"`
	AddScheme       func(context object, name string, handler, _, _ uintptr) `c:"webkit_web_context_register_uri_scheme"`
	NewView         func() object                                            `c:"webkit_web_view_new"`
	Load            func(view object, address string)                        `c:"webkit_web_view_load_uri"`
	ViewSettings    func(view object) object                                 `c:"webkit_web_view_get_settings"`
	Inspector       func(view object) object                                 `c:"webkit_web_view_get_inspector"`
	ShowInspector   func(inspector object)                                   `c:"webkit_web_inspector_show"`
	AllowInspector  func(settings object, on bool)                           `c:"webkit_settings_set_enable_developer_extras"`
	SetAcceleration func(settings object, policy int32)                      `c:"webkit_settings_set_hardware_acceleration_policy"`
	Deny            func(permission object)                                  `c:"webkit_permission_request_deny"`
	Address         func(request object) string                              `c:"webkit_uri_scheme_request_get_uri"`
	Method          func(request object) string                              `c:"webkit_uri_scheme_request_get_http_method"`
	Headers         func(request object) object                              `c:"webkit_uri_scheme_request_get_http_headers"`
	Body            func(request object) object                              `c:"webkit_uri_scheme_request_get_http_body"`
	Finish          func(request, response object)                           `c:"webkit_uri_scheme_request_finish_with_response"`
	NewResponse     func(stream object, size int64) object                   `c:"webkit_uri_scheme_response_new"`
	SetStatus       func(response object, status uint32, reason uintptr)     `c:"webkit_uri_scheme_response_set_status"`
	SetContentType  func(response object, contentType string)                `c:"webkit_uri_scheme_response_set_content_type"`
	SetHeaders      func(response, headers object)                           `c:"webkit_uri_scheme_response_set_http_headers"`
	NewHeaders      func(kind int32) object                                  `c:"soup_message_headers_new"`
	AddHeader       func(headers object, name, value string)                 `c:"soup_message_headers_append"`
	BeginHeaders    func(place *[3]uintptr, headers object)                  `c:"soup_message_headers_iter_init"`
	NextHeader      func(place *[3]uintptr, name, value **byte) int32        `c:"soup_message_headers_iter_next"`
}

var errNoWindowNeeded = errors.New(`; "agentforge ask" and "agentforge call" need no window`)

func display() string { return cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY")) }

// CheckDisplay says why no window can open, as far as that is known without loading anything.
func CheckDisplay() error {
	if display() == "" {
		return phrase.Errorf("there is no display (DISPLAY and WAYLAND_DISPLAY are unset): start AgentForge from a desktop session%s", errNoWindowNeeded)
	}
	return nil
}

// Cards need no GPU. Without its driver the window starts sooner and is smaller.
//
// JavaScript's optimising compiler waits a hundred times longer than usual. It would spend
// more on the code that draws a card than it saves, and a panel's hot loop still gets there.
func toolkitVariables() []string {
	return []string{"GDK_GL=disable", "WEBKIT_DISABLE_DMABUF_RENDERER=1", "JSC_thresholdForOptimizeAfterWarmUp=100000"}
}

// prepare loads and starts GTK. Left to itself, that would end the process with a message meant for programmers.
func prepare() error {
	if err := bind(); err != nil {
		return phrase.Errorf("the window needs WebKitGTK 4.1 (%w): install it with \"sudo apt install libwebkit2gtk-4.1-0\" or \"sudo dnf install webkit2gtk4.1\"%s", err, errNoWindowNeeded)
	}
	forgoDrivers()
	c.Signal(int32(syscall.SIGUSR1), 0) // WebKit takes this signal, and complains if Go has it
	c.SetProgram("agentforge")          // what the window manager knows the windows by
	if c.Init(0, 0) == 0 {
		return phrase.Errorf("the display %q does not answer: start AgentForge from a desktop session, as the user who is signed in to it%s", display(), errNoWindowNeeded)
	}
	return nil
}

func bind() error {
	library, err := purego.Dlopen("libwebkit2gtk-4.1.so.0", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(&c).Elem().Fields() {
		address, err := purego.Dlsym(library, field.Tag.Get("c"))
		if err != nil {
			return err
		}
		purego.RegisterFunc(value.Addr().Interface(), address)
	}
	return nil
}

// A loop runs functions on GTK's thread.
type loop struct {
	callback uintptr // made once, because a callback can never be freed

	mu    sync.Mutex
	queue []func()
}

func newLoop() *loop {
	l := &loop{}
	l.callback = purego.NewCallback(func(uintptr) uintptr {
		l.mu.Lock()
		next := l.queue[0]
		l.queue = l.queue[1:]
		l.mu.Unlock()
		next()
		return 0
	})
	return l
}

// do runs f there, and waits for it.
func (l *loop) do(f func()) {
	done := make(chan struct{})
	l.mu.Lock()
	l.queue = append(l.queue, func() { defer close(done); f() })
	l.mu.Unlock()
	c.IdleAdd(0, l.callback, 0, 0)
	<-done
}

// on connects a handler to a signal. It gets the signal's first argument, and returns whether it has dealt with it.
func on(o object, signal string, handle func(argument uintptr) bool) {
	c.Connect(o, signal, purego.NewCallback(func(_, argument uintptr) uintptr {
		if handle(argument) {
			return 1
		}
		return 0
	}), 0, 0, 0)
}

// streamOf copies data into a new stream.
func streamOf(data []byte) object {
	bytes := c.NewBytes(data, len(data))
	defer c.UnrefBytes(bytes)
	return c.NewStream(bytes)
}
