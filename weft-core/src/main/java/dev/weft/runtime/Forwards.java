package dev.weft.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The compiler puts this on a lambda that, once it has suspended, only returns what its callee does: as it is, boxed, or
 * dropped. A snapshot can leave such a frame out.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Forwards {}
