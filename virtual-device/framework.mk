# Android 11's own classes, out of Robolectric's android-all, and the app_process that gives them their natives.
FRAMEWORK := root/system/framework
$(shell mkdir -p $(FRAMEWORK) root/system/lib64)

# $(call pick,PATTERNS,EXCLUDED) copies entries of android-all into the target.
quoted = $(foreach pattern,$(1),'$(pattern)')
pick = rm -f $@ && zip -q -U maven/android-all.jar $(call quoted,$(1)) -x '*.uau' '*/' $(call quoted,$(2)) --out $@

# Left out to save build time: what only system services call (hardware interfaces, telephony, statistics).
FRAMEWORK_CLASSES := obj/framework-classes.jar
$(FRAMEWORK_CLASSES):
	$(call pick,android/* javax/microedition/* org/apache/http/* org/ccil/* com/android/internal/* com/android/net/* \
	  com/android/server/NetworkManagementSocketTagger* com/android/server/LocalServices*, \
	  android/icu/* android/system/* android/compat/* android/test/* android/hardware/*/V?_?/* android/hidl/* \
	  android/internal/* android/media/internal/* android/filter* android/*Proto.class android/*Proto$$*.class \
	  com/android/internal/telephony/*/* com/android/internal/telephony/[A-HJ-Z]*)
obj/test-base-classes.jar:
	$(call pick,android/test/* junit/*)

# What a class that runs on the device compiles against.
DEVICE_CLASSES := obj/core-classes.jar obj/core-additions.jar obj/icu-classes.jar $(FRAMEWORK_CLASSES)
DEVICE_JAVAC := javac -J-XX:TieredStopAtLevel=1 -nowarn -XDsuppressNotes -encoding UTF-8 -source 8 -target 8 \
  -bootclasspath $(subst $(space),:,$(DEVICE_CLASSES))

obj/android.jar: $(DEVICE_CLASSES)
	python3 $(HERE)/join-jars.py $@ $^

obj/framework-additions.jar: $(shell find $(HERE)/framework -name '*.java') $(DEVICE_CLASSES)
	rm -rf obj/framework && mkdir obj/framework
	$(DEVICE_JAVAC) -d obj/framework $(filter %.java,$^)
	jar -c -f $@ -C obj/framework .

# The longest single job of the build, so it waits for no class of ours: those go into a DEX file of their own.
obj/framework-dex.jar: $(FRAMEWORK_CLASSES) obj/dexer.jar
	rm -f $@ && $(DEX) --quick --output $@ $<
$(FRAMEWORK)/framework.jar: obj/framework-dex.jar obj/framework-additions.jar
	rm -rf obj/additions && mkdir obj/additions && $(DEX) --output obj/additions obj/framework-additions.jar
	cd obj/additions && mv classes.dex classes$$(($$(unzip -Z1 ../framework-dex.jar '*.dex' | wc -l) + 1)).dex
	cp $< $@ && zip -qj $@ obj/additions/*.dex
$(FRAMEWORK)/android.test.base.jar: obj/test-base-classes.jar obj/dexer.jar
	rm -f $@ && $(DEX) --output $@ $<

RUNTIME := $(HERE)/native/runtime
obj/runtime/%.o: $(RUNTIME)/%.cc $(wildcard $(RUNTIME)/*.h)
	@mkdir -p $(@D)
	clang++ -std=gnu++17 -O1 -fPIC -w -I/usr/include/android -I/usr/include/android/nativehelper -I$(HERE)/native -c $< -o $@
root/system/bin/app_process64: $(patsubst $(RUNTIME)/%.cc,obj/runtime/%.o,$(wildcard $(RUNTIME)/*.cc)) | $(LIB)/libdebuggerd.so
	$(LINK) -o $@ $^ -Wl,--no-as-needed -lsigchain -ldebuggerd $(RUNTIME_LIBS)
