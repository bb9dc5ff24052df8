package web

import (
	"net/netip"
	"strings"
	"testing"
)

func TestOnlyThePublicInternetIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "1.1.1.1 93.184.216.34 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::1.1.1.1",
		false: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1
			255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := public(netip.MustParseAddr(address)); got != want {
				t.Errorf("public(%s) = %v", address, got)
			}
		}
	}
}

func TestAnAllowanceCoversWhatItNamesAndNoMore(t *testing.T) {
	r := reach{"NAS.local:8080", "wiki", "10.1.0.0/16", "http://192.168.1.9:81/page", "fd00::7"}
	for _, tc := range []struct {
		host, at string
		want     bool
	}{
		{"nas.local", "192.168.1.5:8080", true},
		{"nas.local", "192.168.1.5:22", false},
		{"nas.local.example.org", "192.168.1.5:8080", false},
		{"wiki", "10.9.9.9:443", true},
		{"any", "10.1.2.3:80", true},
		{"any", "[::ffff:10.1.2.3]:80", true},
		{"any", "10.2.0.1:80", false},
		{"printer", "192.168.1.9:81", true},
		{"printer", "192.168.1.9:80", false},
		{"fd00::7", "[fd00::7]:80", true},
	} {
		if got := r.allows(tc.host, netip.MustParseAddrPort(tc.at)); got != tc.want {
			t.Errorf("%s at %s: got %v", tc.host, tc.at, got)
		}
	}
}
