# Keep rules for programs that use weft-durable, besides those of weft-core.

# A listing names the class of each @Durable method, which may be reached only from a snapshot.
-keepclasseswithmembers class * {
    @dev.weft.durable.runtime.Resumable <methods>;
}

# Stored values are read and written by reflection.
-keepattributes Signature,Record,PermittedSubclasses,EnclosingMethod
-keepclassmembers class dev.weft.durable.reflect.FieldHandles { private static <methods>; }

# The libraries that weft-durable brings use reflection and native code, and name optional dependencies of their own.
-keep class org.postgresql.**,org.sqlite.**,com.fasterxml.jackson.**,com.cronutils.**,picocli.** { *; }
-dontwarn org.postgresql.**,org.sqlite.**,com.fasterxml.jackson.**,com.cronutils.**,picocli.**
