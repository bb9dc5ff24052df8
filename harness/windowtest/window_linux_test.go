package windowtest

import (
	"net"
	"testing"
)

func TestASpareAddressStaysFreeWhenAnotherTestTakesItsPort(t *testing.T) {
	d := &Desktop{t: t}
	address := spareAddress()
	_, port, err := net.SplitHostPort(address)
	d.check(err)
	if other, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil { // else it is taken already
		defer other.Close()
	}
	inspector, err := net.Listen("tcp", address)
	d.check(err)
	d.check(inspector.Close())
}
