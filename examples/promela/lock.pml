/* A test-and-set lock. A process that waits can move only while the lock is free. */
bool locked;

active [2] proctype User()
{
acquire:
    atomic { !locked -> locked = true };
critical:
    locked = false;
    goto acquire
}

ltl served { [] <> User[0]@critical }
