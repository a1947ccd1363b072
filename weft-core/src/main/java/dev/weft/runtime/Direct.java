package dev.weft.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Promises that no suspending method of this Weft type is abstract or overridden. Callers then pass the strand as an
 * argument, as they do to a static method, and not through the {@link Carrier}.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Direct {}
