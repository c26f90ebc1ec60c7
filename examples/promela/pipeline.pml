/* Numbers pass through N stages, each of which adds 1. */
#ifndef N
#define N 3
#endif

mtype = { number, stop };
chan link[N + 1] = [2] of { mtype, byte };

proctype Stage(chan from, to)
{
    byte n;

    do
    :: from?number(n) -> to!number(n + 1)
    :: from?stop(_) -> to!stop(0); break
    od
}

init
{
    byte i, result;

    atomic {
        for (i : 0 .. N - 1) {
            run Stage(link[i], link[i + 1])
        }
    }
    link[0]!number(10);
    link[0]!number(20);
    link[0]!stop(0);
    link[N]?number(result);
    assert(result == 10 + N);
    link[N]?number(result);
    assert(result == 20 + N);
    link[N]?stop(_)
}
