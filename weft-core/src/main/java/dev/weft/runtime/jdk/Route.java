package dev.weft.runtime.jdk;

/** How one method of one class of receiver is run. {@link Operation} decides. */
enum Route {
    /** The class inherits the interface's default, or overrides it to the same effect. */
    DEFAULT,
    /** It is a JDK class whose own version has a suspending counterpart here. */
    LISTED,
    /** Its version is unknown, so that is called, and a wait under it keeps the thread. */
    REAL,
    /** The same, and its version holds a lock while it calls the function. */
    REAL_UNDER_LOCK;

    boolean isReal() {
        return this == REAL || this == REAL_UNDER_LOCK;
    }
}
