// Package undotest tests the host's Undo together with the assistant's file server.
package undotest
