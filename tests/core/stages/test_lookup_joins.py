"""The period and a joined list that is dated."""


def test_an_entry_that_is_there_twice_does_not_turn_a_list_into_events(perfreport):
    perfreport.write("use.csv", "time,host,cores\n2026-03-23,a,10\n2026-03-24,b,20\n")
    perfreport.write("hosts.csv", "host,date,price\na,2025-01-01,2\nb,2026-03-24,3\n"
                                  "z,2025-02-01,4\nz,2025-03-01,4\n")
    perfreport.write("r.conf", "[report]\nperiod = 2026-03-22 .. 2026-03-28\n"
                               "[source u]\npath = use.csv\n[source h]\npath = hosts.csv\n"
                               "[table t]\nfrom = u.rows\njoin = h.rows on host\n")
    assert [row["price"] for row in perfreport.dump("t", "-c", "r.conf")] == ["2", "3"]
