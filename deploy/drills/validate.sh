#!/bin/bash
# Validates the systemd units, and the Kubernetes manifests against a real API server on loopback.
# It starts no pod. Needs systemd-analyze, etcd, kube-apiserver, kubectl and openssl.
# shellcheck source=deploy/drills/common.sh
source "$(dirname "$0")/common.sh"

for unit in "$deploy"/systemd/*.service; do
    sed "s|/usr/local/bin/leapcount|$LEAPCOUNT|" "$unit" >"$(basename "$unit")"
done
# It exits with 0 after mere warnings, such as a misspelt key.
complaints=$(systemd-analyze verify ./*.service 2>&1)
[ -z "$complaints" ] || { echo "$complaints"; exit 1; }
echo "systemd: the units are valid"

openssl genrsa -out accounts.key 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,drill,1,system:masters" >tokens.csv
etcd --data-dir etcd --listen-client-urls http://127.0.0.1:22379 --advertise-client-urls http://127.0.0.1:22379 \
    --listen-peer-urls http://127.0.0.1:22380 2>etcd.log &
started+=($!)
kube-apiserver --etcd-servers http://127.0.0.1:22379 --bind-address 127.0.0.1 --secure-port 26443 --cert-dir certificates \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --token-auth-file tokens.csv --service-account-issuer drill \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key 2>api.log &
server=$!
# It lingers for a minute if it is asked nicely.
tidy() { kill -KILL "$server"; }
ask() { kubectl --server https://127.0.0.1:26443 --certificate-authority certificates/apiserver.crt --token "$token" --cache-dir cache "$@"; }
eventually ask get --raw /readyz
ask apply --validate=strict --warnings-as-errors --kustomize "$deploy/kubernetes"
echo "Kubernetes: the manifests are valid, and meet the restricted pod security standard"
