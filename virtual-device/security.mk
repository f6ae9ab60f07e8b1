# Android 11's Conscrypt and HTTP client, and Bouncy Castle. They share a jar, since each one slows every VM's start.
obj/conscrypt-okhttp-classes.jar:
	$(call pick,com/android/org/conscrypt/* com/android/okhttp/*)
obj/bouncycastle-classes.jar: obj/dexer.jar
	java -XX:TieredStopAtLevel=1 -cp $< BouncyCastle maven/bcprov-jdk15on.jar $@
obj/security-additions.jar: $(wildcard $(HERE)/security/*.java) obj/conscrypt-okhttp-classes.jar
	javac -J-XX:TieredStopAtLevel=1 -nowarn --release 8 -cp obj/conscrypt-okhttp-classes.jar -d obj/security $(filter %.java,$^)
	jar -c -f $@ -C obj/security .
$(APEX)/javalib/core-security.jar: obj/conscrypt-okhttp-classes.jar obj/bouncycastle-classes.jar obj/security-additions.jar
	rm -f $@ && $(DEX) --output $@ $^

# The one class that it looks up after loading, out of reach of libjavacrypto.so, gets a name of the same length.
$(LIB)/libconscrypt_jni.so:
	unzip -p maven/conscrypt-openjdk-uber.jar '*-linux-x86_64.so' | LC_ALL=C sed \
	  's|org/conscrypt/OpenSSLX509CertificateFactory.ParsingException|com/android/org/conscrypt/NativeCertificateParsingException\x00|' >$@
$(LIB)/libjavacrypto.so: $(HERE)/native/javacrypto.cc
	clang++ -std=gnu++17 $(CORE_FLAGS) -shared -o $@ $^
