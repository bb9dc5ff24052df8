package web

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// special is what is not on the public internet, beyond what netip knows of.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),    // carriers' and VPNs' inner networks
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's service for its own machines
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("2001::/32"), // Teredo and 6to4 tunnel to any IPv4 address
	netip.MustParsePrefix("2002::/16"),
}

var (
	global6 = netip.MustParsePrefix("2000::/3")
	nat64   = netip.MustParsePrefix("64:ff9b::/96")
)

// public reports whether an address is on the public internet.
func public(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || global6.Contains(ip)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// A reach is the private places that the user allows, each a host, a host and
// port, an http address or a range such as 192.168.1.0/24.
type reach []string

// allows reports whether host may be reached, now that it has resolved to at.
func (r reach) allows(host string, at netip.AddrPort) bool {
	return public(at.Addr()) || slices.ContainsFunc(r, func(place string) bool {
		if network, err := netip.ParsePrefix(place); err == nil {
			return network.Contains(at.Addr().Unmap())
		}
		u, ok := parsePlace(place)
		return ok && (strings.EqualFold(u.Hostname(), host) || u.Hostname() == at.Addr().Unmap().String()) &&
			(u.Port() == "" || u.Port() == strconv.Itoa(int(at.Port())))
	})
}

func parsePlace(place string) (*url.URL, bool) {
	if ip, err := netip.ParseAddr(place); err == nil && ip.Is6() {
		place = "[" + place + "]"
	}
	u, err := parseAddress(place)
	return u, err == nil
}

// dial connects if the address that the name resolves to is allowed. Deciding
// here covers redirects, and names that change their address after a first look.
func (r reach) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: 10 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
		if at, err := netip.ParseAddrPort(resolved); err != nil || !r.allows(host, at) {
			return say("${address} is on this computer or a private network. Only the user can allow it, in the web settings.", "address", address)
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, address)
}

// parseAddress reads a web address as people type it; with no scheme it is https.
func parseAddress(typed string) (*url.URL, error) {
	address := strings.TrimSpace(typed)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || strings.Trim(u.Hostname(), ".") == "" || u.User != nil {
		return nil, say("${address} is not a web address, such as https://example.org/page.", "address", typed)
	}
	return u, nil
}
