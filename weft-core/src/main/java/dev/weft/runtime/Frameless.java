package dev.weft.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a suspending method that has nothing left to do once it has suspended: whatever the strand is resumed with goes
 * straight to its caller. The compiler checks that every suspending call is a tail call, outside any {@code try}. A
 * result that such a call discards must be null.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Frameless {}
