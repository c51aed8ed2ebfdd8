appId: app.groundscope.desktop
productName: Groundscope
directories:
  output: dist
# The workers run on stock Node, which cannot read an archive, so the app and its native modules stay unpacked.
asar: false
# All native modules come prebuilt for Node-API.
npmRebuild: false
afterPack: scripts/finish-package.js
publish: null
# The older AppImage runtime needs FUSE 2, and is started with --no-sandbox.
toolsets:
  appimage: 1.0.3
# The workers have a Node of their own, so Electron need not act as one. The two fuses for an archive cannot be set, and
# the one for NODE_OPTIONS would also turn off NODE_EXTRA_CA_CERTS, which a proxy that inspects TLS needs.
electronFuses:
  runAsNode: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
files:
  - out/{main,preload,renderer}/**
  - models/catalogue.json
  - models/graphs/**
  - resources/**
  # For the Help menu.
  - README.md
  - CHANGELOG.md
  - docs/**
  - "!node_modules/better-sqlite3/{deps,src}/**"
icon: resources/icon.png
fileAssociations:
  - { ext: groundscope, name: Groundscope shared run, mimeType: application/x-groundscope }
linux:
  target: AppImage
  category: Science
  # Desktops find a window's launcher and icon by this name, which is desktopName in package.json.
  syncDesktopName: true
mac:
  # onnxruntime-node has no build for Intel Macs.
  target: { target: dmg, arch: arm64 }
  # Apple silicon runs nothing unsigned. This is an ad-hoc signature, under which the hardened runtime would refuse
  # Electron's frameworks and the native modules.
  identity: "-"
  hardenedRuntime: false
win:
  target: nsis
