package dev.weft.runtime;

/**
 * The compiler adds this interface to every lambda and method reference that may suspend. See also {@link PlainLambda}.
 */
public interface WovenLambda {}
