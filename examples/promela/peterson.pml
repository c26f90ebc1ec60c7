/* Peterson's mutual exclusion for two processes. With HASTY, a process yields the turn before it raises its flag. */
bool flag[2];
bit turn;
byte inside;

active [2] proctype User()
{
ask:
#ifdef HASTY
    turn = 1 - _pid;
    flag[_pid] = true;
#else
    flag[_pid] = true;
    turn = 1 - _pid;
#endif
    !flag[1 - _pid] || turn == _pid;
    inside++;
critical:
    assert(inside == 1);
    inside--;
    flag[_pid] = false;
    goto ask
}

ltl exclusion { [] !(User[0]@critical && User[1]@critical) }
ltl served { [] (User[0]@ask -> <> User[0]@critical) }
