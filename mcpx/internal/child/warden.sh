# shellcheck shell=sh disable=SC2086
# Leads a server's process group, and ends the server and all it started once
# the host closes stdin or dies. The first line of stdin is the server's mark.
trap '' HUP INT TERM
read -r mark && [ -n "$mark" ] || exit # an empty mark would match every process
read -r _

# Lists the processes whose environment holds the mark.
marked() {
	if [ -r /proc/self/environ ]; then
		grep -lsF "$mark" /proc/[0-9]*/environ | cut -d/ -f3
	else
		ps -xEww -o pid= -o command= | while read -r pid rest; do
			case $rest in *"$mark"*) echo "$pid" ;; esac
		done
	fi
}

left=$(marked)
kill -TERM 0 $left
for _ in 1 2 3 4 5; do
	[ -z "$left" ] && break
	sleep 0.2
	left=$(marked)
done
# More than once, as one of them may start another just before it is killed.
for _ in 1 2 3 4 5; do
	[ -z "$left" ] && break
	kill -KILL $left
	left=$(marked)
done
kill -KILL 0
