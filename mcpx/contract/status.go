package contract

// Status is the content of the resource that [tray] status names. A resource
// that is not a JSON object is taken as Text.
type Status struct {
	// Text is the tray's tooltip and first menu line.
	Text string `json:"text"`
	// Translations holds Text in other languages, by language.
	Translations map[string]string `json:"translations,omitempty"`
	// Person identifies who is at the keyboard. Each has their own
	// conversations and memories.
	Person     string `json:"person,omitempty"`
	PersonName string `json:"person_name,omitempty"`
	// NoChat keeps an unguarded role from talking to a model.
	NoChat bool `json:"no_chat,omitempty"`
	// Apps, from the app that keeps the others, are the ids of those that the
	// person may use without its secret. Nil is all of them.
	Apps []string `json:"apps,omitzero"`
	// Exempt, from that app, says that it has no say over this OS account.
	Exempt bool `json:"exempt,omitempty"`
	// Attention raises the window each time it takes a new, non-empty value.
	Attention string `json:"attention,omitempty"`
	// Session ends any unlocked role each time it changes.
	Session string `json:"session,omitempty"`
	// Unguarded says that no secret has been chosen yet, so there is nothing
	// to unlock and quitting needs no role.
	Unguarded bool `json:"unguarded,omitempty"`
	// Autostart, when present, is whether the app starts hidden at login.
	Autostart *bool `json:"autostart,omitempty"`
}
